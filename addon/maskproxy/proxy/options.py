"""mitmproxy's options: ours as `maskproxy_NAME`, and those of its own that would skip the hooks."""

import os
import ssl
from collections.abc import Sequence
from pathlib import Path
from typing import get_origin

import certifi
from mitmproxy import addonmanager, exceptions, optmanager
from mitmproxy.proxy import mode_specs
from pydantic import ValidationError

from maskproxy.settings import Settings, variable_for
from maskproxy.state import State

_PREFIX = "maskproxy_"
_SKIP_HOOKS = ("stream_large_bodies", "ignore_hosts", "allow_hosts", "tcp_hosts", "udp_hosts")


def declare(loader: addonmanager.Loader) -> None:
    for name, field in Settings.model_fields.items():
        if get_origin(field.annotation) is list:
            loader.add_option(_PREFIX + name, Sequence[str], [], field.description or "")
        else:
            loader.add_option(_PREFIX + name, str, "", field.description or "")


def read_settings(options: optmanager.OptManager) -> Settings:
    """From `--set maskproxy_NAME`, then mitmdump's own address flags, then the environment."""
    given: dict[str, object] = {}
    for name, field in Settings.model_fields.items():
        variable = os.environ.get(variable_for(name), "")
        is_list = get_origin(field.annotation) is list
        from_environment = variable.split(os.pathsep) if is_list and variable else variable
        own = getattr(options, name) if name in ("listen_host", "listen_port") else None
        for value in (getattr(options, _PREFIX + name), own, from_environment):
            if value not in (None, "", []):
                given.setdefault(name, value)
    try:
        return Settings.model_validate(given)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        raise exceptions.OptionsError(f"{_PREFIX}{first['loc'][0]}: {first['msg']}") from None


def apply(options: optmanager.OptManager, settings: Settings, state: State) -> None:
    changes: dict[str, object] = {
        "listen_host": settings.listen_host,
        "listen_port": settings.listen_port,
        "rawtcp": False,
    }
    if not options.has_changed("confdir"):
        changes["confdir"] = str(state.folder)
    if not options.ssl_verify_upstream_trusted_ca:
        changes["ssl_verify_upstream_trusted_ca"] = str(_trusted_cas(settings, state))
    # mitmdump would print what was restored into a request.
    changes |= {name: 0 for name in ("flow_detail",) if name in options}
    options.update(**changes)


def check(options: optmanager.OptManager) -> None:
    for name in (*_SKIP_HOOKS, "rawtcp"):
        if getattr(options, name):
            raise exceptions.OptionsError(f"{name} lets traffic past maskproxy unmasked: unset it")
    for spec in options.mode:
        mode = mode_specs.ProxyMode.parse(spec)
        if isinstance(mode, mode_specs.ReverseMode) and mode.scheme not in ("http", "https"):
            raise exceptions.OptionsError(f"the mode {spec} lets traffic past maskproxy unmasked")


def _trusted_cas(settings: Settings, state: State) -> Path:
    """mitmproxy alone would trust only certifi's list, and not the system's or SSL_CERT_FILE."""
    files = [certifi.where(), ssl.get_default_verify_paths().cafile]
    if settings.upstream_ca:
        try:
            ssl.create_default_context(cafile=settings.upstream_ca)
        except OSError as error:
            cause = (
                "no PEM certificate in it" if isinstance(error, ssl.SSLError) else error.strerror
            )
            raise exceptions.OptionsError(f"{settings.upstream_ca}: {cause}") from None
        files.append(str(settings.upstream_ca))
    texts = (Path(file).read_text("ascii", "ignore") for file in files if file)
    return state.write("trusted-cas.pem", "\n".join(texts))
