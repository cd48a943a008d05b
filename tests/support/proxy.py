"""A real proxy in a process of its own."""

import json
import os
import ssl
import subprocess
import sys
import time
from pathlib import Path

import httpx

BIN = Path(sys.executable).parent
# What Chromium sends with a navigation, and with a page's own fetch.
NAVIGATION = {
    "Upgrade-Insecure-Requests": "1",
    "Sec-Fetch-Dest": "document",
    "Sec-Fetch-Mode": "navigate",
}
PAGE_FETCH = {"Sec-Fetch-Dest": "empty", "Sec-Fetch-Mode": "cors"}


def wait_for(condition, seconds=30):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


class Proxy:
    """`maskproxy run` on free ports, or any `command` that reads the same variables.

    It has no Q-Model unless `flags` name one or `embedded_model` is set, since loading takes time.
    """

    def __init__(self, folder, *flags, rules=None, ca=None, embedded_model=False, **launch):
        self.folder = Path(folder)
        self.state = self.folder / "state"
        self.folder.mkdir(parents=True, exist_ok=True)
        self._command = [*map(str, launch.get("command") or [BIN / "maskproxy", "run"])]
        self._command += map(str, flags)
        self.env = {
            **os.environ,
            "PYTHONUNBUFFERED": "1",
            "MASKPROXY_LISTEN_PORT": "0",
            "MASKPROXY_API_PORT": "0",
            "MASKPROXY_STATE_DIR": str(self.state),
            **launch.get("env", {}),
        }
        if not embedded_model and "--model" not in flags and "MASKPROXY_MODEL" not in self.env:
            self.env["MASKPROXY_MODEL_DIR"] = str(self.folder / "no-model")
        if rules is not None:
            self.rules = self.folder / "rules.toml"
            self.rules.write_text(rules)
            self.env["MASKPROXY_RULES"] = str(self.rules)
        if ca:
            ca.cert_pem.write_to_path(self.folder / "sites-ca.pem")
            self.env["MASKPROXY_UPSTREAM_CA"] = str(self.folder / "sites-ca.pem")

    def start(self):
        (self.state / "addresses.json").unlink(missing_ok=True)
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                self._command, env=self.env, cwd=self.folder, stdout=log, stderr=log
            )

    def __enter__(self):
        self.start()
        record = self.state / "addresses.json"
        wait_for(lambda: record.exists() or self.process.poll() is not None, 60)
        assert self.process.poll() is None, self.log
        addresses = json.loads(record.read_text())
        self.url, self.api_url = addresses["proxy"], addresses["api"]
        self.ca_certificate = Path(addresses["ca_certificate"])
        self.http = self.client()
        self.agent = self._api_client("agent_token")
        self.operator = self._api_client("operator_token")
        return self

    def __exit__(self, *_):
        for client in (self.http, self.agent, self.operator):
            client.close()
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.process.kill()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def client(self, **options):
        verify = ssl.create_default_context(cafile=self.ca_certificate)
        return httpx.Client(proxy=self.url, verify=verify, timeout=90, trust_env=False, **options)

    def get(self, url, headers=None):
        return self.http.get(url, headers=headers)

    def token(self, name):
        return self.env.get(f"MASKPROXY_{name.upper()}") or (self.state / name).read_text().strip()

    def ask(self, ids, question, kind, **more):
        """One answer, once the model has loaded."""
        ids = [ids] if isinstance(ids, str) else ids
        body = {"queries": [{"ids": ids, "question": question, "type": kind, **more}]}

        def answered():
            answer = self.agent.post("/v1/query", json=body).raise_for_status().json()["answers"][0]
            return answer.get("code") != "model_loading" and answer

        return wait_for(answered, 280)

    def content_of(self, region_id):
        """What the vault holds, as the operator sees it, once the guard's deposit has come."""
        route = f"/v1/regions/{region_id}"
        return wait_for(lambda: (found := self.operator.get(route)).is_success and found.text)

    def _api_client(self, token):
        headers = {"Authorization": f"Bearer {self.token(token)}"}
        return httpx.Client(base_url=self.api_url, headers=headers, timeout=90, trust_env=False)
