"""An index of masked texts, to find them where a site shows them again.

Texts are compared as bare letters and digits, so quoting, case, punctuation, markup and slugs make
no difference. People also write the same few words by chance, and quote the site's own. So a run
of letters is a copy only if it is a whole text, or long enough for the place that it is in.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, compress, count
from operator import attrgetter
from typing import Self

from maskproxy.common.untrusted import Untrusted
from maskproxy.masking import vocabulary
from maskproxy.masking.copies.escapes import ESCAPE_SIGN, readings
from maskproxy.masking.copies.searched import (
    CERTAIN_RUN,
    LABEL_LETTERS,
    NEARBY_LETTERS,
    SHORTEST_RUN,
    SHORTEST_TEXT,
    Run,
    Setting,
    Words,
)
from maskproxy.masking.copies.words import (
    SEPARATOR,
    Span,
    folded,
    joined,
    without_placeholders,
)

LABEL = "repeat"

_SAYS_NOTHING = re.compile(rf"{vocabulary.WORDLESS}|[\W\d_]*+(?:[^\W\d_][\W\d_]*+)?")
_MAIL_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+\w")
# Such as `owner:branch`, whose parts a site also uses alone.
_QUALIFIED_NAME = re.compile(r"[^\s:/]++(?:[:/][^\s:/]++)++")
_FIRST = attrgetter("first")


class _Texts:
    """Some texts as one string of letters, with the place of what follows each start of a word."""

    def __init__(self, texts: Collection[str]) -> None:
        plain = folded(without_placeholders(joined(texts)))
        words = f"{SEPARATOR}{plain}{SEPARATOR}".replace(SEPARATOR, f" {SEPARATOR} ").split()
        letters = self.letters = "".join(words)
        starts = list(accumulate(map(len, words)))
        self.runs = {letters[at : at + SHORTEST_RUN]: at for at in reversed(starts)}
        del self.runs[""]
        lines = set(letters.split(SEPARATOR))
        self.beginnings = {line[:SHORTEST_RUN] for line in lines}
        self.wholes = {line for line in lines if SHORTEST_TEXT <= len(line) < CERTAIN_RUN}
        self.lengths = _lengths_by_start(self.wholes)
        # The texts that are too short to be among the runs.
        self.short = {whole for whole in self.wholes if len(whole) < SHORTEST_RUN}


def _lengths_by_start(wholes: Iterable[str]) -> dict[str, set[int]]:
    lengths: dict[str, set[int]] = {}
    for whole in wholes:
        lengths.setdefault(whole[:SHORTEST_TEXT], set()).add(len(whole))
    return lengths


@lru_cache(maxsize=64)
def _indexed(lines: str) -> _Texts:
    return _Texts(lines.split("\n"))


class Repeats:
    """A search is linear in what it reads."""

    def __init__(self, texts: Iterable[str] = (), earlier: Iterable[str] = ()) -> None:
        """Each of `earlier` is the `lines` of another page, whose index is kept between pages."""
        self._texts: dict[str, None] = {}
        self._earlier = tuple(earlier)
        self._indexes: list[_Texts] = []
        # The runs and the short texts of all the indexes.
        self._all_runs: set[str] = set()
        self._short: set[str] = set()
        self._short_lengths: dict[str, set[int]] = {}
        # Texts that are known to hold no copy, and what `occur_in_code` has found.
        self._clear_texts: set[str] = set()
        self._in_code: dict[str, bool] = {}
        self.add(texts)

    @classmethod
    def of_values(cls, values: Iterable[Untrusted]) -> Self:
        return cls(value.reveal() for value in values)

    def __bool__(self) -> bool:
        return bool(self._texts or self._earlier)

    @property
    def texts(self) -> list[str]:
        return list(self._texts)

    @property
    def lines(self) -> str:
        return "\n".join(self._texts)

    def add(self, texts: Iterable[str]) -> None:
        """A long text that the longest of these holds is left out. A short line counts as whole."""
        given = sorted(sorted(set(texts)), key=len, reverse=True)
        known = len(self._texts)
        for text in filter(str.strip, given):
            if len(text) > LABEL_LETTERS and text is not given[0] and text in given[0]:
                continue
            self._add(text)
            for line in filter(str.strip, text.split("\n")) if "\n" in text else ():
                if len(line) <= LABEL_LETTERS:
                    self._add(line)
        if self._indexes and len(self._texts) > known:
            self._indexes, self._clear_texts, self._in_code = [], set(), {}

    def _add(self, text: str) -> None:
        plain = " ".join(text.split())
        if plain not in self._texts and not _SAYS_NOTHING.fullmatch(plain):
            self._texts[plain] = None
            if len(plain) <= LABEL_LETTERS and _QUALIFIED_NAME.fullmatch(plain):
                for part in re.split("[:/]", plain):
                    self._add(part)
            elif len(plain) <= LABEL_LETTERS and "@" in plain:
                self._texts.update(dict.fromkeys(_MAIL_ADDRESS.findall(plain)))

    def screen(self, texts: Iterable[str]) -> set[str]:
        """Those that may hold a copy. A later search of any other returns at once.

        Most texts hold none, and one pass over hundreds costs far less than a search of each.
        """
        if not self:
            return set()
        unknown = sorted(set(texts) - self._clear_texts)
        words = Words(unknown)
        suspects = {unknown[words.text_of(word)] for word in self._starts_of_copies(words)}
        self._clear_texts.update(set(unknown) - suspects)
        return suspects

    def screen_code(self, codes: Iterable[str]) -> set[str]:
        """As `screen`, for what `occur_in_code` will be asked."""
        plain = set(codes if self else ())
        escaped = {code: [*readings(code)] for code in filter(ESCAPE_SIGN.search, plain)}
        suspects = self.screen(chain(plain, *escaped.values()))
        found = plain & suspects
        found.update(code for code, read in escaped.items() if not suspects.isdisjoint(read))
        self._in_code.update(dict.fromkeys(plain - found, False))
        return found

    def occur_in_code(self, code: str) -> bool:
        """Whether a script, JSON, markup or an address spells one of the texts."""
        if not self:
            return False
        if (is_found := self._in_code.get(code)) is None:
            is_found = any(any(self._copies([each], Setting.UNSHOWN)) for each in readings(code))
            self._in_code[code] = is_found
        return is_found

    def has(self, text: str) -> bool:
        """Whether exactly this text is among the page's own, however common its words."""
        return " ".join(text.split()) in self._texts

    def are_clear(self, texts: Sequence[str]) -> bool:
        """Whether it is known with no search that they hold no copy."""
        return not self or " ".join(texts) in self._clear_texts

    def holders(self, texts: Sequence[str], setting: Setting) -> set[int]:
        """The numbers of the texts that have a part of a copy."""
        found: set[int] = set()
        for words, run in self._copies(texts, setting):
            words.grow(run)
            found.update(map(words.text_of, range(run.first, run.end)))
        return found

    def replace(
        self, text: str, placeholder: Callable[[str], str], setting: Setting = Setting.UNSHOWN
    ) -> str:
        return replaced(text, self.spans([text], setting)[0], placeholder)

    def spans(self, texts: Sequence[str], setting: Setting) -> list[list[Span]]:
        """The copies in each text. One may run on into the next, as a highlighted one does."""
        found: list[list[Span]] = [[] for _ in texts]
        for words, run in self._copies(texts, setting):
            words.grow(run)
            words.add_spans(run, found)
        return found

    def _copies(self, texts: Sequence[str], setting: Setting) -> Iterator[tuple[Words, Run]]:
        if not self.are_clear(texts):
            words = Words(texts)
            if firsts := self._starts_of_copies(words):
                runs = self._runs(words, firsts)
                yield from ((words, run) for run in runs if words.is_copy(run, setting))

    def _build_indexes(self) -> None:
        self._indexes = [_Texts(self._texts), *map(_indexed, self._earlier)]
        self._all_runs = set[str]().union(*(index.runs for index in self._indexes))
        self._short = set[str]().union(*(index.short for index in self._indexes))
        self._short_lengths = _lengths_by_start(self._short)

    def _starts_of_copies(self, words: Words) -> list[int]:
        """The words at which a copy may start, in order."""
        if not self._indexes:
            self._build_indexes()
        runs, lengths = set(words.runs), self._short_lengths
        hits = {
            run
            for run in (runs if lengths else ())
            if run[:SHORTEST_TEXT] in lengths
            for length in lengths[run[:SHORTEST_TEXT]]
            if run[:length] in self._short
        }
        hits |= self._all_runs & runs
        return list(compress(count(), map(hits.__contains__, words.runs))) if hits else []

    def _runs(self, words: Words, firsts: list[int]) -> list[Run]:
        """In order. Parts that overlap are joined, since each may be of another text."""
        runs = {words.runs[first] for first in firsts}
        starts = {run[:SHORTEST_TEXT] for run in runs}
        wholes: list[Run] = []
        parts: list[Run] = []
        for index in self._indexes:
            if not index.lengths.keys().isdisjoint(starts):
                wholes += _whole_texts(index, words, firsts)
            if not index.runs.keys().isdisjoint(runs):
                parts += _parts(index, words, firsts)
        merged: list[Run] = []
        for run in sorted(parts, key=_FIRST):
            if merged and run.first < merged[-1].end:
                merged[-1].end = max(merged[-1].end, run.end)
                merged[-1].nearby = merged[-1].nearby[: 2 * NEARBY_LETTERS] + run.nearby
            else:
                merged.append(run)
        distinct = {(run.first, run.end): run for run in wholes}
        return sorted([*distinct.values(), *merged], key=_FIRST)


def _whole_texts(index: _Texts, words: Words, firsts: list[int]) -> Iterator[Run]:
    letters, starts = words.letters, words.starts
    for first in firsts:
        start = starts[first]
        for length in index.lengths.get(letters[start : start + SHORTEST_TEXT], ()):
            if letters[start : start + length] in index.wholes:
                end = bisect_left(starts, start + length)
                if end < len(starts) and starts[end] == start + length:
                    yield Run(first, end, is_whole=True)


def _parts(index: _Texts, words: Words, firsts: list[int]) -> Iterator[Run]:
    letters, starts, source = words.letters, words.starts, index.letters
    done = 0
    for first in firsts:
        start = starts[first]
        if start + SHORTEST_RUN <= done or (at := index.runs.get(words.runs[first])) is None:
            continue
        length = SHORTEST_RUN
        for step in (64, 8, 1):
            # The source ends with a separator, which the letters lack, so this stops.
            while letters.startswith(source[at + length : at + length + step], start + length):
                length += step
        done = start + length
        end = bisect_right(starts, done) - 1
        # The next word may start with the same letter or two by chance.
        end += done - starts[end] > 2
        before = source[max(at - NEARBY_LETTERS, 0) : at].rpartition(SEPARATOR)[2]
        after = source[at + length : at + length + NEARBY_LETTERS].partition(SEPARATOR)[0]
        is_beginning = words.runs[first] in index.beginnings
        yield Run(first, end, is_beginning=is_beginning, nearby=f"{before} {after}")


def replaced(text: str, spans: Iterable[Span], placeholder: Callable[[str], str]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        pieces += text[done:start], placeholder(text[start:end])
        done = end
    return "".join([*pieces, text[done:]])
