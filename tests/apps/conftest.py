import pytest

from support.proxy import Proxy


@pytest.fixture(scope="session")
def tls_files(tmp_path_factory, ca):
    """The paths of a certificate for 127.0.0.1 and of its key."""
    folder = tmp_path_factory.mktemp("tls")
    issued = ca.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(folder / "certificate.pem")
    issued.private_key_pem.write_to_path(folder / "key.pem")
    return folder / "certificate.pem", folder / "key.pem"


@pytest.fixture(scope="module")
def proxy(tmp_path_factory, ca):
    """As a user first runs it: no rule file, and the embedded model."""
    with Proxy(tmp_path_factory.mktemp("proxy"), ca=ca, embedded_model=True) as started:
        yield started
