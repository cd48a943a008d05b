"""`maskproxy doctor`, on browsers that are set up well and badly."""

import re
import subprocess
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from maskproxy.browser.driver.route import Route
from maskproxy.cli.main import app
from support.loopback import loopback_chromium, wayward_chromium
from support.programs import SHELL, free_port, with_its_children
from support.proxy import BIN, wait_for

CHANNELS = {
    *("pages", "data requests", "HTTPS", "guard", "DOM", "accessibility tree", "title"),
    *("attributes", "form values", "console", "dialogs", "off-screen labels", "frames"),
    *("shadow roots", "script-inserted content", "inline data", "CSS content", "screenshot"),
}


def doctor(proxy, *flags):
    return CliRunner().invoke(app, ["doctor", f"--state-dir={proxy.state}", *flags])


def marked(result, output):
    return set(re.findall(rf"(?m)^{result} +(\S.*?)  ", output))


@contextmanager
def own_browser(folder, *flags, program="chromium"):
    """Gives its debugging address."""
    chromium = loopback_chromium(folder, program=program)
    command = [chromium, "--headless", "--no-sandbox", "--remote-debugging-port=0"]
    command += [f"--user-data-dir={folder / 'profile'}", *flags]
    with with_its_children(command, stderr=subprocess.DEVNULL) as process:
        record = folder / "profile/DevToolsActivePort"
        port = wait_for(lambda: record.exists() and record.read_text().split(), 90)[0]
        yield f"http://127.0.0.1:{port}"
        assert process.poll() is None, "doctor must leave the browser running"


def test_every_channel_is_masked_through_the_proxy(proxy, tmp_path):
    result = doctor(proxy, f"--chromium={loopback_chromium(tmp_path)}")
    assert marked("ok", result.stdout) == CHANNELS
    assert marked("warn", result.stdout) == {"questions"}  # this proxy has no Q-Model
    assert result.exit_code == 0


def test_every_channel_fails_in_a_browser_that_ignores_its_proxy_flag(proxy, tmp_path):
    result = doctor(proxy, f"--chromium={wayward_chromium(tmp_path)}")
    assert marked("FAIL", result.stdout) == CHANNELS
    assert "untested" not in result.stdout
    assert "NOT MASKED: this browser's traffic skips the proxy" in result.stdout
    assert result.exit_code == 1


def test_an_attached_browser_without_the_pin_fails_on_https_alone(proxy, tmp_path):
    flags = [f"--proxy-server={proxy.url}", "--proxy-bypass-list=<-loopback>", "about:blank"]
    with own_browser(tmp_path, *flags) as endpoint:
        result = doctor(proxy, f"--cdp={endpoint}")
    assert (marked("FAIL", result.stdout), result.exit_code) == ({"HTTPS"}, 1)


@pytest.mark.parametrize("local_sites", ["proxied", "bypassed"])
def test_the_browser_that_opens_the_printed_address_is_judged(proxy, tmp_path, local_sites):
    flags = Route(proxy.url, proxy.ca_certificate).chromium_flags()
    if local_sites == "bypassed":
        flags.remove("--proxy-bypass-list=<-loopback>")
    command = [BIN / "maskproxy", "doctor", "--wait", "--timeout=120", f"--state-dir={proxy.state}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as waiting:
        url = next(line.strip() for line in waiting.stdout if "http://" in line)
        with own_browser(tmp_path, *flags, url, program=SHELL):
            output = waiting.stdout.read()
    assert waiting.returncode == (local_sites == "bypassed")
    assert ("<-loopback>" in output) == (local_sites == "bypassed")


def test_trouble_is_named(proxy, tmp_path):
    nothing = f"http://127.0.0.1:{free_port()}"
    shell = loopback_chromium(tmp_path, program=SHELL)
    for flags, told in [
        ([f"--proxy-url={nothing}", f"--chromium={shell}"], "maskproxy run"),
        ([f"--cdp={nothing}"], "--remote-debugging-port"),
        ([f"--chromium={tmp_path / 'absent'}"], "is not a program"),
        (["--wait", "--timeout=1"], "no browser ran the self-test"),
    ]:
        result = doctor(proxy, *flags)
        assert told in result.stderr
        assert result.exit_code == 1
