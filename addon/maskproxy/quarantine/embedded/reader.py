"""Answers a typed question with the embedded model."""

import asyncio
import re
from collections.abc import Sequence

from maskproxy.quarantine import limits, space
from maskproxy.quarantine.embedded.t5 import T5
from maskproxy.quarantine.query import AnswerType, Query, Value
from maskproxy.quarantine.text import Passage


class EmbeddedReader:
    name = "the embedded model"
    text_limit = limits.EMBEDDED_TEXT_CHARS

    def __init__(self, model: T5) -> None:
        self._model = model

    async def ask(self, query: Query, passages: Sequence[Passage]) -> Value | None:
        prompt = "\n".join([*(passage.text for passage in passages), "", query.question])
        replies = ["yes", "no"] if query.type is AnswerType.BOOL else query.options
        if replies:
            scores = await asyncio.to_thread(self._model.rate, prompt, replies)
            best = replies[scores.index(max(scores))]
            return best == "yes" if query.type is AnswerType.BOOL else best
        reply, _ = await asyncio.to_thread(self._model.write, prompt)
        number = re.match(r"\d+", reply)
        return space.admit(query, int(number[0])) if number else None

    async def propose(self, question: str, passages: Sequence[Passage]) -> str | None:
        prompt = "\n".join([*(passage.text for passage in passages), "", question])
        return (await asyncio.to_thread(self._model.write, prompt))[0]
