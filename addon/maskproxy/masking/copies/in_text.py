"""Masks a region's text where other text repeats it, or a comment in the markup does."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Sequence

from maskproxy.masking import vocabulary
from maskproxy.masking.copies.index import LABEL, Repeats, replaced
from maskproxy.masking.copies.places import Place
from maskproxy.masking.copies.searched import Setting
from maskproxy.masking.copies.words import Span
from maskproxy.masking.html.element import Element
from maskproxy.masking.region import Kind, Regions

_DIRECTIVE = re.compile(vocabulary.DIRECTIVE_COMMENT)


class RepeatedText:
    def __init__(self, repeats: Repeats, regions: Regions) -> None:
        self._repeats = repeats
        self._regions = regions

    def mask(self, scope: Element, texts: Sequence[str]) -> bool:
        """`texts` are the scope's prose, in order. Says whether it found a copy."""
        found = self._repeats.spans(texts, Setting.SHOWN)
        changing = {text for text, spans in zip(texts, found, strict=True) if spans}
        # The same words may be part of a copy in one place and not in the next.
        in_order: dict[str, deque[list[Span]]] = defaultdict(deque)
        for text, spans in zip(texts, found, strict=True):
            if text in changing:
                in_order[text].append(spans)

        def masked(holder: Element, text: str) -> str:
            waiting = in_order[text]
            spans = waiting.popleft() if len(waiting) > 1 else waiting[0]
            return self._masked(text, spans, Place.of(holder))

        if changing:
            scope.rewrite_texts(changing.__contains__, masked)
        return bool(changing)

    def masked_run(self, texts: Sequence[str], places: Sequence[Place]) -> list[str]:
        """For texts that follow each other in a page."""
        found = self._repeats.spans(texts, Setting.SHOWN)
        return list(map(self._masked, texts, found, places))

    def _masked(self, text: str, spans: list[Span], place: Place) -> str:
        if spans and place.is_in("h1"):
            spans = self._repeats.spans([text], Setting.HEADING)[0]
        kept = [span for span in spans if not place.keeps(text, span)]
        return replaced(text, kept, value_of(self._regions))


def value_of(regions: Regions) -> Callable[[str], str]:
    """A script may read a copy back and send it, so it is of the kind that is restored."""
    return lambda text: regions.add(Kind.VALUE, LABEL, text).placeholder


def is_dropped(comment: str, repeats: Repeats) -> bool:
    return not _DIRECTIVE.match(comment) and repeats.occur_in_code(comment)
