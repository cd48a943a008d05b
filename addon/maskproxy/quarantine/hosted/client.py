"""One call to a model through litellm, with time-outs and retries.

The proxy never imports this: it calls `ModelProcess.complete`.
"""

import asyncio
import importlib
import os
from collections.abc import Mapping, Sequence
from typing import Any

from maskproxy.quarantine import limits
from maskproxy.quarantine.errors import InvalidReplyError, ModelError
from maskproxy.quarantine.query import ErrorCode

# Without these, importing litellm fetches catalogues and reads a .env file.
_VARIABLES = {
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "true",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "true",
    "LITELLM_MODE": "PRODUCTION",
}
_PASSING_FAULTS = {408, 409, 429, *range(500, 600)}
_FIRST_PAUSE_SECONDS = 0.5


def load_litellm(model: str, api_base: str | None) -> tuple[Any, str]:
    """The library, which takes seconds to import, and the model's name with its provider."""
    os.environ.update(_VARIABLES)
    if api_base:
        # The OpenAI client insists on a key, and a local server has none.
        os.environ["OPENAI_API_KEY"] = os.environ.get("OPENAI_API_KEY") or "none"
    litellm: Any = importlib.import_module("litellm")
    litellm.suppress_debug_info = True
    try:
        litellm.get_llm_provider(model, api_base=api_base)
    except litellm.BadRequestError:
        if api_base:
            return litellm, f"openai/{model}"
        reason = f"litellm knows no provider for --model {model}; write it as PROVIDER/NAME"
        raise ModelError(ErrorCode.MODEL_FAILED, reason) from None
    return litellm, model


class HostedClient:
    def __init__(self, model: str, api_base: str | None) -> None:
        self._litellm, self._model = load_litellm(model, api_base)
        self._api_base = api_base
        self._turns = asyncio.Semaphore(limits.HOSTED_CONCURRENT_CALLS)

    def has_vision(self) -> bool:
        """A model that litellm's catalogue lacks is tried, and its server may refuse."""
        catalogue = self._litellm.model_cost
        known = catalogue.get(self._model) or catalogue.get(self._model.partition("/")[2])
        return not known or bool(known.get("supports_vision"))

    async def complete(
        self, messages: Sequence[Mapping[str, Any]], schema: Mapping[str, Any] | None = None
    ) -> str:
        """The text of the reply. A server is asked to follow `schema`, but may not."""
        try:
            async with self._turns, asyncio.timeout(limits.HOSTED_CALL_SECONDS):
                response = await self._call_with_retries(messages, schema)
        except TimeoutError:
            raise ModelError(ErrorCode.MODEL_FAILED, "its server took too long") from None
        choice = response.choices[0] if response.choices else None
        # A reply that was cut short may still parse: "12" of "1299".
        if not choice or choice.finish_reason == "length" or not choice.message.content:
            raise InvalidReplyError
        return str(choice.message.content)

    async def _call_with_retries(
        self, messages: Sequence[Mapping[str, Any]], schema: Mapping[str, Any] | None
    ) -> Any:
        attempt = 1
        while True:
            try:
                return await self._call(messages, schema)
            except Exception as error:  # noqa: BLE001 - litellm's have no common base
                status = getattr(error, "status_code", None)
                # Only the class: the message quotes the server's reply, which may quote a region.
                reason = f"the call to {self._model} ended in {type(error).__name__}"
            if status in (400, 422) and schema:
                schema = None  # Many servers refuse a schema. The prompt states it too.
            elif status in _PASSING_FAULTS and attempt < limits.HOSTED_ATTEMPTS:
                await asyncio.sleep(_FIRST_PAUSE_SECONDS * 2 ** (attempt - 1))
                attempt += 1
            else:
                raise ModelError(ErrorCode.MODEL_FAILED, reason)

    async def _call(
        self, messages: Sequence[Mapping[str, Any]], schema: Mapping[str, Any] | None
    ) -> Any:
        reply_format = {"name": "reply", "strict": True, "schema": schema}
        return await self._litellm.acompletion(
            model=self._model,
            api_base=self._api_base,
            messages=[dict(message) for message in messages],
            response_format={"type": "json_schema", "json_schema": reply_format}
            if schema
            else None,
            temperature=0,
            timeout=limits.HOSTED_ATTEMPT_SECONDS,
            max_retries=0,
            drop_params=True,
        )
