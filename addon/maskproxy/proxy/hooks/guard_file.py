"""Serves the guard's and the shim's code. A browser fetches it once for each site, and keeps it."""

import gzip
from functools import cache

from mitmproxy import http

from maskproxy.masking.injection.bundle import TOOLS_PATH, Script, guard_file, tools_file
from maskproxy.masking.refusal import Cause, RefusedError


def guard_response(request: http.Request) -> http.Response:
    script = guard_file()
    if request.path.startswith(TOOLS_PATH):
        script = tools_file()
        # A page from before an upgrade has a guard that this would not fit.
        if request.path != script.path:
            raise RefusedError(Cause.NOT_FOUND)
    fields = {
        "content-type": "text/javascript; charset=utf-8",
        # The address changes with the content.
        "cache-control": "public, max-age=31536000, immutable",
        # A sandboxed page has an origin of its own.
        "access-control-allow-origin": "*",
    }
    response = http.Response.make(200, script.code, fields)
    if "gzip" in request.headers.get("accept-encoding", ""):
        response.raw_content = _compressed(script)
        response.headers.update(
            {"content-encoding": "gzip", "content-length": str(len(response.raw_content))}
        )
    return response


@cache
def _compressed(script: Script) -> bytes:
    return gzip.compress(script.code.encode())
