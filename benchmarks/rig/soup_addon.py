"""The obvious way to mask with mitmproxy, to compare costs with. It is not safe to use."""

import os

from bs4 import BeautifulSoup
from mitmproxy import http


def response(flow: http.HTTPFlow) -> None:
    if flow.response and "html" in flow.response.headers.get("content-type", ""):
        soup = BeautifulSoup(flow.response.text or "", "html.parser")
        for match in soup.select(os.environ["SELECTORS"]):
            match.string = "[masked]"
        flow.response.text = str(soup)
