"""The two things that flan-t5 is asked to do: rate given replies, and write a short one."""

import math
import os
import re
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

_END = "</s>"
_UNKNOWN = "<unk>"
# Text that spells a control token must not become one.
_CONTROL_TOKEN = re.compile(r"<(?=/s>|pad>|unk>|extra_id_)")
_BATCH_TOKENS = 2048


class T5:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        # One thread a question: threads that share one spin on each other when cores are busy.
        self.lanes = min(os.cpu_count() or 1, 4)
        self._translator = ctranslate2.Translator(
            str(folder), compute_type="int8", inter_threads=self.lanes, intra_threads=1
        )

    def rate(self, prompt: str, replies: Sequence[str]) -> list[float]:
        """The log-probability of each reply."""
        source = self._tokens(prompt)
        results = self._translator.score_batch(
            [[*source, _END]] * len(replies),
            [self._tokens(reply) for reply in replies],
            max_batch_size=_BATCH_TOKENS,
            batch_type="tokens",
            max_input_length=0,
        )
        return [sum(result.log_probs) for result in results]

    def write(self, prompt: str, length: int = 24) -> tuple[str, float]:
        """The likeliest reply of at most `length` tokens, and its probability."""
        [result] = self._translator.translate_batch(
            [[*self._tokens(prompt), _END]],
            beam_size=1,
            max_input_length=0,
            max_decoding_length=length,
            length_penalty=0,
            return_scores=True,
        )
        ids = [self._tokenizer.token_to_id(token) or 0 for token in result.hypotheses[0]]
        return self._tokenizer.decode(ids).strip(), math.exp(result.scores[0])

    def _tokens(self, text: str) -> list[str]:
        encoding = self._tokenizer.encode(_CONTROL_TOKEN.sub(" ", text), add_special_tokens=False)
        return [self._tokenizer.id_to_token(each) or _UNKNOWN for each in encoding.ids]
