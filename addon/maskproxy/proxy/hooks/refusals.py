"""Reports a refusal, and writes it so that the page that asked can read and show it."""

import logging
import re

from mitmproxy import http

from maskproxy.common.sites import site_of
from maskproxy.masking import notices
from maskproxy.masking.job import Reader
from maskproxy.masking.refusal import Cause
from maskproxy.proxy import headers
from maskproxy.proxy.exchange import Exchange
from maskproxy.services import Services
from maskproxy.storage.vault.base import DEFAULT_CLIENT

logger = logging.getLogger(__name__)

# A browser asks without credentials first, and anyone could fill the log with such requests.
_TOO_COMMON_TO_LOG = (Cause.UNKNOWN_CLIENT, Cause.QUOTA, Cause.OVERLOADED)
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_ORIGIN = re.compile(r"https?://[\w.-]+(?::\d+)?")


class Refusals:
    def __init__(self, services: Services) -> None:
        self._services = services

    def report(self, exchange: Exchange, cause: Cause) -> None:
        if cause in _TOO_COMMON_TO_LOG:
            self._services.metrics.refusals.labels(cause.code).inc()
        elif not exchange.is_internal:
            logger.warning("%s: refused: %s", exchange.origin, cause.code)
            self._services.audit.refusal(
                exchange.client or DEFAULT_CLIENT, exchange.safe_url, cause
            )

    def response(
        self, request: http.Request, exchange: Exchange, *, was_sent: bool = False
    ) -> http.Response:
        cause = exchange.refused or Cause.INTERNAL
        self.report(exchange, cause)
        response = headers.refusal(
            cause,
            was_sent=was_sent and request.method not in _SAFE_METHODS,
            for_a_script=exchange.reader is Reader.PAGE,
        )
        self.sign(response, exchange)
        if _is_from_own_site(asking := request.headers.get("origin", ""), exchange):
            # Or an app whose API is on another host would see only a network error.
            response.headers["access-control-allow-origin"] = asking
            response.headers["access-control-allow-credentials"] = "true"
            response.headers["access-control-expose-headers"] = headers.REFUSED
        return response

    def sign(self, response: http.Response, exchange: Exchange) -> None:
        """Only for a response that the proxy wrote. It leaves alone one that is no notice."""
        if exchange.client and response.headers.get("content-security-policy") == notices.POLICY:
            body = response.content or b""
            response.content = notices.signed(body, self._services.secret, exchange.origin)


def _is_from_own_site(origin: str, exchange: Exchange) -> bool:
    is_script = exchange.reader is Reader.PAGE and bool(_ORIGIN.fullmatch(origin))
    return is_script and site_of(origin) == site_of(exchange.url)
