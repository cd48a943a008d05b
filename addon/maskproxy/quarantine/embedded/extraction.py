"""Numbers, dates and short phrases: the model quotes the text, and code reads the quotation.

A value counts only if the text holds it. The model can't count or add, so it isn't asked to.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from maskproxy.quarantine.embedded.dates import DateMention, dates_in, spell_dates
from maskproxy.quarantine.embedded.excerpts import (
    CLOSE_RELEVANCE,
    Excerpt,
    excerpts_of,
    relevances,
    stems,
)
from maskproxy.quarantine.embedded.numerals import NumberMention, numbers_in
from maskproxy.quarantine.embedded.prose import sentences_of
from maskproxy.quarantine.embedded.ratings import asks_for_rating, ratings_in
from maskproxy.quarantine.embedded.t5 import T5

_PROMPT = (
    'Read this and answer the question. If the question is unanswerable, say "unanswerable".'
    "\n\n{text}\n\n{question}"
)
_FORCED_PROMPT = "{text}\n\nQuestion: {question}\nAnswer:"
_NO_ANSWER = "unanswerable"
_LEAST_SURENESS = 0.12
_SURE = 0.8
# Among many excerpts, one that shares no word with the question is more often a false alarm.
_LEAST_SURENESS_UNRELATED = 0.8
_LEAST_RELEVANCE_TO_INSIST = 0.5
_LONE_VALUE_CHARS = 60
_WEEKDAY = re.compile(r"[A-Z][a-z]+day")
_ABOUT_CALENDAR = re.compile(r"\b(?:year|day of|(?:what|which) (?:day|month))\b", re.IGNORECASE)
_PRICE_WORDS = stems("price cost amount")
_ABOUT_MONEY = re.compile(r"\b(?:price|cost|pa(?:y|id)|fee|charge|amount|total)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Search[V]:
    model: T5
    question: str
    has_candidates: Callable[[str], object]
    # The value in a quotation, given the text that it came from.
    read: Callable[[str, str], V | None]

    async def run(self, text: str) -> V | None:
        excerpts = excerpts_of(text, self.question)
        best: tuple[float, V] | None = None
        for excerpt in excerpts:
            is_lesser = excerpt.relevance < excerpts[0].relevance * CLOSE_RELEVANCE
            if best and (is_lesser or best[0] >= _SURE):
                break
            if not self.has_candidates(excerpt.text):
                continue
            is_unrelated = len(excerpts) > 1 and not excerpt.relevance
            least = _LEAST_SURENESS_UNRELATED if is_unrelated else _LEAST_SURENESS
            found = await self._in_excerpt(excerpt)
            if found and found[0] >= least and (best is None or found[0] > best[0]):
                best = found
        return best[1] if best else None

    async def _in_excerpt(self, excerpt: Excerpt) -> tuple[float, V] | None:
        text = excerpt.text
        quote, sureness = await self.model.write(_PROMPT.format(text=text, question=self.question))
        value = None if quote == _NO_ANSWER else self.read(quote, text)
        if value is None and (sentence := self._telling_sentence(text)):
            # The model gives up too easily on a sentence that has the question's own words.
            prompt = _FORCED_PROMPT.format(text=sentence, question=self.question)
            quote, sureness = await self.model.write(prompt)
            value = self.read(quote, sentence)
        return None if value is None else (sureness, value)

    def _telling_sentence(self, text: str) -> str | None:
        sentences = sentences_of(text) or [text]
        relevance, sentence = max(zip(relevances(sentences, self.question), sentences, strict=True))
        is_telling = relevance > _LEAST_RELEVANCE_TO_INSIST and self.has_candidates(sentence)
        return sentence if is_telling else None


async def find_number(model: T5, text: str, question: str) -> Decimal | None:
    if asks_for_rating(question):
        return await _find_rating(model, text, question)

    def candidates(text: str) -> list[NumberMention]:
        dates = [] if _ABOUT_CALENDAR.search(question) else dates_in(text)
        in_dates = {place for date in dates for place in range(date.start, date.end)}
        return [number for number in numbers_in(text) if number.start not in in_dates]

    if (
        len(text) <= _LONE_VALUE_CHARS
        and len(lone := candidates(text)) == 1
        and _is_all(text, lone[0])
    ):
        return lone[0].value
    # "Which number?" and "What is the price?" can mean only one thing in a text that has only one.
    if (wanted := stems(question)) <= _PRICE_WORDS:
        values = {number.value for number in candidates(text) if number.is_money or not wanted}
        if len(values) == 1:
            return values.pop()

    def read(quote: str, text: str) -> Decimal | None:
        quoted = candidates(quote)
        if re.search(r"\b(?:what|which) year\b", question, re.IGNORECASE):
            quoted = [each for each in quoted if each.end - each.start == len("2000")]
        elif _ABOUT_MONEY.search(question):
            quoted = [each for each in quoted if each.is_money] or quoted
        return _as_written(quoted, candidates(text))

    return await _Search(model, question, candidates, read).run(text)


async def _find_rating(model: T5, text: str, question: str) -> Decimal | None:
    ratings = {rating.value for rating in ratings_in(text)}
    if len(ratings) == 1 and not re.search(r"(?<=\s)[A-Z][a-z]", question):
        return ratings.pop()  # The only one, and the question names nobody whose it must be.

    def read(quote: str, text: str) -> Decimal | None:
        return _as_written(list(numbers_in(quote))[:1], ratings_in(text))

    return await _Search(model, question, ratings_in, read).run(text)


def _as_written(quoted: list[NumberMention], written: list[NumberMention]) -> Decimal | None:
    """The quotation's one number, with the sign that the text gives it."""
    values = {number.value for number in quoted}
    if len(values) != 1:
        return None
    value = values.pop()
    in_text = {number.value for number in written}
    return next((each for each in (value, -value) if each in in_text), None)


def _is_all(text: str, mention: NumberMention | DateMention) -> bool:
    """A region such as a price tag or a timestamp holds one value and no word about it."""
    rest = text[: mention.start] + text[mention.end :]
    return not re.search(r"[a-z]{2}", _WEEKDAY.sub("", rest))


async def find_date(model: T5, text: str, question: str) -> str | None:
    if (
        len(text) <= _LONE_VALUE_CHARS
        and len(lone := dates_in(text)) == 1
        and _is_all(text, lone[0])
    ):
        return lone[0].value

    def candidates(text: str) -> dict[str, str]:
        return {text[date.start : date.end]: date.value for date in dates_in(text) if date.value}

    def read(quote: str, text: str) -> str | None:
        written = candidates(text)
        quoted = [quote[date.start : date.end] for date in dates_in(quote)]
        # The model may leave off the year.
        values = {
            value
            for spelling, value in written.items()
            if any(spelling == each or spelling.startswith(f"{each},") for each in quoted)
        }
        return values.pop() if len(values) == 1 else None

    return await _Search(model, question, candidates, read).run(spell_dates(text))


async def find_phrase(model: T5, text: str, question: str) -> str | None:
    return await _Search(model, question, bool, lambda quote, _: quote or None).run(text)
