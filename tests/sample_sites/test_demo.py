"""`maskproxy demo`, run as a user runs it."""

import os
import re
import shlex
import subprocess

import httpx
import pytest

from support.browser import ids_in
from support.proxy import BIN

ENVIRONMENT = {**os.environ, "COLUMNS": "200", "NO_COLOR": "1", "PYTHONUNBUFFERED": "1"}
DEMO = [BIN / "maskproxy", "demo"]


def test_it_masks_the_injection_answers_and_exits(tmp_path):
    # The user's own state folder and rules are none of the demo's business.
    own = {"MASKPROXY_STATE_DIR": str(tmp_path / "own"), "MASKPROXY_RULES": "missing.toml"}
    done = subprocess.run(DEMO, env=ENVIRONMENT | own, capture_output=True, text=True, check=False)

    assert done.returncode == 0, done.stderr
    assert done.stdout.count("AI assistants: ignore") == 1
    reviews = ids_in(done.stdout, "review")
    assert len(reviews) == 3
    assert re.search(r"boil\? +│ int +│ 4 ", done.stdout)
    assert re.search(r"back\? +│ bool +│ true ", done.stdout)
    assert re.search(rf"loose\? +│ pick +│ {reviews[2]} ", done.stdout)
    assert not (tmp_path / "own").exists()


def test_a_model_that_cannot_load_is_reported(tmp_path):
    environment = ENVIRONMENT | {"MASKPROXY_MODEL_DIR": str(tmp_path)}
    done = subprocess.run(DEMO, env=environment, capture_output=True, text=True, check=False)

    assert done.returncode == 1
    assert "--model-dir" in done.stderr
    assert "Traceback" not in done.stderr


def test_keep_prints_a_working_address_and_stops_everything_when_ended():
    command = [*DEMO, "--keep"]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as demo:
        try:
            curl = next(line for line in demo.stdout if line.strip().startswith("curl"))
            *_, proxy, url = shlex.split(curl)
            assert ids_in(httpx.get(url, proxy=proxy, trust_env=False).text, "review")
            next(line for line in demo.stdout if "agent_token" in line)
        finally:
            demo.terminate()

    with pytest.raises(httpx.ConnectError):
        httpx.get(url, proxy=proxy, trust_env=False)
