"""A real Gitea on loopback, over HTTPS."""

import os
import pwd
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from support.programs import direct_client, find_program, free_port, serving

# The account that an agent signs in with. It administers the instance.
LOGIN = "operator"
PASSWORD = "correct-horse-battery"

CONFIG = """\
RUN_USER = {user}
WORK_PATH = {home}
[server]
PROTOCOL = https
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = https://127.0.0.1:{port}/
CERT_FILE = {home}/certificate.pem
KEY_FILE = {home}/key.pem
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = MEMORY
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[service]
DEFAULT_ALLOW_ONLY_CONTRIBUTORS_TO_TRACK_TIME = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[migrations]
ALLOWED_DOMAINS = none.invalid
[webhook]
ALLOWED_HOST_LIST = loopback
[log]
LEVEL = Warn
"""


@dataclass(frozen=True)
class Gitea:
    url: str
    # Skips the proxy, and is signed in to the API as the administrator.
    direct: httpx.Client

    def api(self, method: str, path: str, *, by: str = LOGIN, upload=None, **body):
        """Call the API as the user `by`, and return its JSON."""
        response = self.direct.request(
            method, f"/api/v1{path}", headers={"Sudo": by}, json=body or None, files=upload
        )
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None


@contextmanager
def running_gitea(certificate: Path, key: Path) -> Iterator[Gitea]:
    """An empty instance. The certificate must name 127.0.0.1."""
    # Gitea refuses to run as root, and another user may not be able to read root's folders.
    as_root = os.geteuid() == 0
    user = pwd.getpwnam("nobody") if as_root else pwd.getpwuid(os.geteuid())
    port = free_port()
    url = f"https://127.0.0.1:{port}"
    with (
        tempfile.TemporaryDirectory(prefix="gitea-", ignore_cleanup_errors=True) as folder,
        direct_client(url, certificate) as client,
    ):
        home = Path(folder)
        shutil.copy(find_program("gitea"), home / "gitea")
        shutil.copy(certificate, home / "certificate.pem")
        shutil.copy(key, home / "key.pem")
        (home / "app.ini").write_text(CONFIG.format(user=user.pw_name, home=home, port=port))
        options = {
            "cwd": home,
            "env": {"HOME": folder, "USER": user.pw_name, "PATH": os.environ["PATH"]},
        }
        if as_root:
            options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
            for path in (home, *home.iterdir()):
                os.chown(path, user.pw_uid, user.pw_gid)
        gitea = [home / "gitea", "--config", home / "app.ini"]
        with serving([*gitea, "web"], home / "output.log", client, "/api/healthz", **options):
            account = ["--username", LOGIN, "--password", PASSWORD, "--email", "op@example.com"]
            create = [*gitea, "admin", "user", "create", "--admin", *account]
            subprocess.run(create, check=True, capture_output=True, **options)
            client.auth = (LOGIN, PASSWORD)
            yield Gitea(url, client)
