"""Answers a typed question with the embedded model."""

from collections.abc import Sequence
from decimal import Decimal

from maskproxy.quarantine import limits, space
from maskproxy.quarantine.embedded.extraction import find_date, find_number, find_phrase
from maskproxy.quarantine.embedded.options import select
from maskproxy.quarantine.embedded.picks import pick
from maskproxy.quarantine.embedded.prose import is_legible, prose_of
from maskproxy.quarantine.embedded.t5 import T5
from maskproxy.quarantine.embedded.verdicts import decide
from maskproxy.quarantine.query import AnswerType, Query, Value
from maskproxy.quarantine.text import Passage


class EmbeddedReader:
    name = "the embedded model"
    text_limit = limits.EMBEDDED_TEXT_CHARS

    def __init__(self, model: T5) -> None:
        self._model = model

    async def ask(self, query: Query, passages: Sequence[Passage]) -> Value | None:
        texts = _legible(passages, query.question)
        # A value outside the query's range is no answer, and is never moved into it.
        return space.admit(query, await self._find(query, texts)) if texts else None

    async def propose(self, question: str, passages: Sequence[Passage]) -> str | None:
        text = "\n".join(_legible(passages, question).values())
        return await find_phrase(self._model, text, question)

    async def _find(self, query: Query, texts: dict[str, str]) -> Value | None:
        model, text, question = self._model, "\n".join(texts.values()), query.question
        match query.type:
            case AnswerType.BOOL:
                return await decide(model, text, question)
            case AnswerType.ENUM:
                return await select(model, text, question, space.choices(query))
            case AnswerType.PICK:
                return await pick(model, texts, question)
            case AnswerType.DATE:
                return await find_date(model, text, question)
            case _:
                return _plain(await find_number(model, text, question))


def _legible(passages: Sequence[Passage], question: str) -> dict[str, str]:
    texts = {passage.id: prose_of(passage.text, question) for passage in passages}
    return {region_id: text for region_id, text in texts.items() if is_legible(text)}


def _plain(number: Decimal | None) -> int | float | None:
    if number is None:
        return None
    return int(number) if number == number.to_integral_value() else float(number)
