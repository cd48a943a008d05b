"""A real Redis on loopback, with a password, and with TLS if it is given a CA."""

import socket
import subprocess

from support.programs import find_program, free_port
from support.proxy import wait_for

PASSWORD = "zqstorepassword"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class RedisServer:
    """It writes each change to disk, so it can be killed and started again."""

    def __init__(self, folder, ca=None):
        self.folder, self.port = folder, free_port()
        self.url = f"redis{'s' if ca else ''}://:{PASSWORD}@127.0.0.1:{self.port}"
        self._command = [find_program("redis-server"), "--bind", "127.0.0.1", "--dir", folder]
        self._command += ["--requirepass", PASSWORD, "--save", "", "--appendonly", "yes"]
        self._command += ["--port", "0" if ca else str(self.port)]
        if ca:
            pair, self.ca = folder / "store.pem", folder / "store-ca.pem"
            ca.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pair)
            ca.cert_pem.write_to_path(self.ca)
            self._command += ["--tls-port", str(self.port), "--tls-auth-clients", "no"]
            self._command += ["--tls-cert-file", pair, "--tls-key-file", pair]

    def __enter__(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port))
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def on_disk(self):
        return b"".join(path.read_bytes() for path in self.folder.rglob("*.aof"))
