"""`[[confirm]]`: which requests wait for the operator."""

import posixpath
import re
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from http import HTTPMethod
from typing import Annotated, Self
from urllib.parse import quote, unquote, unquote_plus

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from maskproxy.rules.patterns import path_may_match, paths_expression

ANY_METHOD = "*"
METHODS = frozenset(
    {*HTTPMethod, *"QUERY PURGE PROPFIND PROPPATCH MKCOL COPY MOVE LOCK UNLOCK REPORT".split()}
)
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
        if not self._names(method.upper()):
            return False
        return not self.paths or any(
            _has_fields(url, fields)
            and any(path_may_match(expression, each) for each in _spellings(url))
            for fields, expression in self._expressions.items()
        )

    def _names(self, method: str) -> bool:
        named = {*self.method, *self.methods}
        if not named or ANY_METHOD in named:
            return method != "OPTIONS"  # A browser's preflight, which does nothing.
        # Servers answer HEAD by running the code for GET.
        return method in named or method == ANY_METHOD or (method == "HEAD" and "GET" in named)

    @cached_property
    def _expressions(self) -> dict[str, str]:
        """By the query that their patterns end in, if any."""
        paths: dict[str, list[str]] = {}
        for pattern in self.paths:
            path, _, query = pattern.partition("?")
            paths.setdefault(query, []).append(path)
        return {query: paths_expression(each) for query, each in paths.items()}


def _has_fields(url: str, wanted: str) -> bool:
    """In any order, and among any others."""
    return not wanted or all(
        any(fnmatchcase(field, pattern.replace("[", "[[]")) for field in _fields(url))
        for pattern in _fields(f"?{wanted}")
    )


def _fields(url: str) -> list[str]:
    fields = re.split("[&;]", url.partition("?")[2])
    return [unquote_plus(field).strip().lower().removesuffix("=") for field in fields]


@lru_cache(maxsize=16)  # Each rule asks in turn.
def _spellings(url: str) -> frozenset[str]:
    """More than masks need: here an agent that has been misled chooses the address."""
    path = re.sub(r"^[^/]*//[^/]*", "", url.partition("?")[0]) or "/"
    paths = {path, _resolved(path)}  # A gateway may resolve ".." before it decodes "%2F".
    for _ in range(_DECODINGS):  # Each gateway in front of the site may decode it once.
        paths |= {unquote(each) for each in paths}
    paths |= {re.split(r"[\0?#]", each)[0] for each in paths}
    # Tomcat drops ";x", IIS drops spaces and dots, and Rails takes /pay.json for /pay.
    paths |= {re.sub(r";[^/]*", "", each).replace("\\", "/") for each in paths}
    paths |= {"/".join(part.strip() for part in each.split("/")) for each in paths}
    paths |= {_without_extension(posixpath.normpath(each)) for each in paths}
    return frozenset("http://host" + quote(each, errors="replace") for each in paths)


def _without_extension(path: str) -> str:
    folder, slash, name = path.rpartition("/")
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
