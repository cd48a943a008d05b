"""`[[confirm]]`: which requests wait for the operator."""

import re
from functools import cached_property
from http import HTTPMethod
from typing import Annotated, Self
from urllib.parse import quote, unquote

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from maskproxy.rules.patterns import path_may_match, paths_expression

ANY_METHOD = "*"
METHODS = frozenset(
    {*HTTPMethod, *"QUERY PURGE PROPFIND PROPPATCH MKCOL COPY MOVE LOCK UNLOCK REPORT".split()}
)
_URL = re.compile(r"([^/]*//[^/?#]*)([^?]*)(.*)", re.DOTALL)
_DECODINGS = 3


def _check_method(method: str) -> str:
    method = method.strip().upper()
    if method not in METHODS and method != ANY_METHOD:
        raise ValueError(f"{method!r} is not an HTTP method, such as POST or DELETE")
    return method


def _check_path(path: str) -> str:
    if not path.strip().startswith(("/", "*")):
        raise ValueError(f"the path {path!r} must start with / or *")
    return path.strip()


_one_or_more = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
_Methods = Annotated[tuple[Annotated[str, AfterValidator(_check_method)], ...], _one_or_more]


class ConfirmRule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    method: _Methods = ()
    methods: _Methods = ()
    paths: Annotated[tuple[Annotated[str, AfterValidator(_check_path)], ...], _one_or_more] = ()

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.method or self.methods or self.paths):
            raise ValueError("a confirm rule needs a method, paths or both")
        return self

    def holds(self, method: str, url: str) -> bool:
        """`method` may be ANY_METHOD, to ask whether the rule is about this address at all."""
        return self._names(method.upper()) and any(
            path_may_match(self._expression, each) for each in _spellings(url)
        )

    def _names(self, method: str) -> bool:
        named = {*self.method, *self.methods}
        if not named or ANY_METHOD in named:
            return method != "OPTIONS"  # A browser's preflight, which does nothing.
        # Servers answer HEAD by running the code for GET.
        return method in named or method == ANY_METHOD or (method == "HEAD" and "GET" in named)

    @cached_property
    def _expression(self) -> str:
        return paths_expression(self.paths)


def _spellings(url: str) -> set[str]:
    """More than masks need: here an agent that has been misled chooses the address."""
    parts = _URL.fullmatch(url)
    assert parts
    origin, path, query = parts.groups()
    paths = {path}
    for _ in range(_DECODINGS):  # Each gateway in front of the site may decode it once.
        paths |= {unquote(each) for each in paths}
    paths |= {re.split(r"[\0?#]", each)[0] for each in paths}
    # Tomcat drops ";x", IIS drops spaces and dots, and Rails takes /pay.json for /pay.
    paths |= {re.sub(r";[^/]*", "", each) for each in paths}
    paths |= {"/".join(part.strip() for part in each.split("/")) for each in paths}
    paths |= {_without_extension(each) for each in paths}
    # A pattern may end in a query, and a proxy may resolve ".." before it decodes "%2F".
    return (
        {url}
        | {origin + quote(each, errors="replace") + query for each in paths}
        | {origin + _resolved(path) + query}
    )


def _without_extension(path: str) -> str:
    folder, slash, name = path.rstrip("/").rpartition("/")
    return folder + slash + name.partition(".")[0] if not name.startswith(".") else path


def _resolved(path: str) -> str:
    """As RFC 3986 has it, where an empty segment counts as one."""
    segments: list[str] = []
    for segment in path.split("/")[1:]:
        if unquote(segment) == "..":
            del segments[-1:]
        elif unquote(segment) != ".":
            segments.append(segment)
    return "/" + "/".join(segments)
