"""Text that inference takes for users', and that no rule covers."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from maskproxy.checking import limits
from maskproxy.checking.kinds import Kind
from maskproxy.checking.observed import Observed
from maskproxy.checking.reading import Reading, Text
from maskproxy.checking.report import Finding, excerpt
from maskproxy.inference.outline import outline
from maskproxy.inference.structural import judge_structurally
from maskproxy.rules.plan import Mask

# A few words are all that these hold. Elsewhere, so few are a badge or a caption.
_SHORT_LABELS = ("name", "title")


def find_uncovered(reading: Reading, observed: Observed | None) -> Iterator[Finding]:
    """With no `observed`, the proxy inferred this page, so being hidden shows no rule."""
    pages = [outline(root) for root in reading.dom.documents]
    masks = dict.fromkeys(mask for page in pages for mask in judge_structurally(page))
    taken: set[int] = set()
    for mask in masks:
        if mask.attributes or mask.label == "detail":
            continue
        elements = reading.dom.select(mask.selector)
        left = [(each, _left_in(each, reading, observed, taken)) for each in elements]
        if finding := _judge(mask, [pair for pair in left if pair[1]], reading):
            if observed is None:
                finding.message += "; only inference masks it"
            yield finding


def _left_in(
    element: LexborNode, reading: Reading, observed: Observed | None, taken: set[int]
) -> list[Text]:
    left = [
        text
        for text in reading.texts_in(element)
        if not (text.around.region or text.around.is_ignored or text.around.in_control)
        and id(text) not in taken
        and sum(map(str.isalpha, text.words)) > 2
        and (observed is None or observed.shows(text.words))
    ]
    taken.update(map(id, left))
    return left


def _judge(
    mask: Mask, left: list[tuple[LexborNode, list[Text]]], reading: Reading
) -> Finding | None:
    if len(left) > 1:  # what every one of them says is the template's
        shared = set.intersection(*({text.words for text in texts} for _, texts in left))
        left = [(each, [t for t in texts if t.words not in shared]) for each, texts in left]
    said = [(each, " ".join(text.words for text in texts)) for each, texts in left if texts]
    if not said:
        return None
    longest = max((words for _, words in said), key=len)
    is_sentence = len(longest.split()) >= limits.SENTENCE_WORDS or len(longest) >= 24
    # Words beside a region, such as "by" and "wrote", are the template's sentence round it.
    is_frame = all(any(t.around.region for t in reading.texts_in(each)) for each, _ in said)
    if is_frame and not (is_sentence and len(said) > 1):
        return None
    is_likely = mask.label in _SHORT_LABELS or is_sentence or len({w for _, w in said}) > 1
    return Finding(
        kind=Kind.UNCOVERED,
        message=f"looks like {'an' if mask.label == 'ad' else 'a'} {mask.label}",
        where=mask.selector,
        text=excerpt(longest),
        count=len(said),
        is_note=not is_likely or is_frame,
        boxes=reading.boxes(each for each, _ in said),
    )
