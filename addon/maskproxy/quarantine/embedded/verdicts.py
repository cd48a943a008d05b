"""Yes-or-no questions."""

import asyncio
import itertools
import re
from statistics import fmean
from typing import NamedTuple

from maskproxy.quarantine.embedded.comparisons import comparison_in
from maskproxy.quarantine.embedded.excerpts import SURENESS_POWER, excerpts_of
from maskproxy.quarantine.embedded.t5 import LANES, T5

_PROMPT = "{text}\n\nQuestion: {question}\n\nOPTIONS:\n- Yes\n- It's impossible to say\n- No"
_TEXT = r"(?:text|review|comment|e?-?mail|message|post|issue|page|title|subject|tone|sentiment)s?"
# To a question about what the text says or is, silence means no. About the world, it doesn't.
_ABOUT_THE_TEXT = re.compile(
    r"\b(?:mention|contain|includ(?:e|es|ing)\b|say|said|talk|discuss|describ|report|complain|ask"
    r"|request|refer|suggest|propos|offer|prais|express|claim|warn|threat|tr(?:y|ies) to|about\b)"
    rf"|^\W*\w+ (?:this|it|(?:the|that|any(?: of the(?:se)?)?) {_TEXT})\b",
    re.IGNORECASE,
)
_MENTIONS = re.compile(r"\b(?:mention|talk about|refer to)", re.IGNORECASE)
_OVERALL = re.compile(
    r"\b(?:positive|negative|favou?rable|happy|(?:dis)?satisfied)\b", re.IGNORECASE
)
_YES = 0.6
# Over many excerpts, a weak yes is bound to turn up.
_YES_ELSEWHERE = 0.8
_LEANS_YES = 0.48
_DOUBT = 0.3
_SILENT = 0.4
_SETTLED = 0.8


class Verdict(NamedTuple):
    yes: float
    silent: float
    no: float


async def weigh(model: T5, text: str, question: str) -> Verdict:
    # The model doesn't know spam by that name.
    question = re.sub(r"\bspam(?=\W*$)", "an advertisement or a scam", question)
    prompt = _PROMPT.format(text=text, question=question)
    return Verdict(*await model.choose(prompt, ["Yes", "It's impossible to say", "No"]))


async def decide(model: T5, text: str, question: str) -> bool | None:
    """Yes if any part of the text clearly says so. Otherwise the most relevant part decides."""
    if comparison := comparison_in(question):
        return await comparison.decide(model, text)
    excerpts = excerpts_of(text, question)
    if len(excerpts) > 1 and _OVERALL.search(question) and not _MENTIONS.search(question):
        # One kind paragraph doesn't make a long review positive.
        found = [await weigh(model, each.text, question) for each in excerpts]
        weights = [max(each.yes, each.no) ** SURENESS_POWER for each in found]
        mean = Verdict(*(fmean(column, weights) for column in zip(*found, strict=True)))
        return _conclude(mean, question, has_its_words=False)
    foremost = excerpts[0].relevance
    is_sole_match = foremost == 1 and all(each.relevance < 1 for each in excerpts[1:])
    verdicts: list[Verdict] = []
    for group in itertools.batched(excerpts, LANES):
        verdicts += await asyncio.gather(*(weigh(model, each.text, question) for each in group))
        if is_sole_match and verdicts[0].no >= _SETTLED:
            return False
        if (verdicts[0].yes >= _YES and foremost) or max(verdicts).yes >= _YES_ELSEWHERE:
            return True
    if len(excerpts) > 1 and max(verdicts).yes >= _YES and not foremost:
        return None
    verdict = verdicts[0] if foremost else max(verdicts, key=lambda each: each.no)
    return _conclude(verdict, question, has_its_words=foremost == 1)


def _conclude(verdict: Verdict, question: str, *, has_its_words: bool) -> bool | None:
    if verdict.yes >= _YES or verdict.yes >= max(_LEANS_YES, 2 * verdict.no):
        return True
    if has_its_words and _MENTIONS.search(question):
        return True
    if verdict.yes > _DOUBT and verdict.no < _YES:
        return None
    return False if verdict.silent < _SILENT or _ABOUT_THE_TEXT.search(question) else None
