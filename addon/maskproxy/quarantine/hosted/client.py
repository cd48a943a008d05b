"""One call to a model through litellm, with time-outs and retries.

Only the model's process imports this. The proxy calls `ModelProcess.complete`.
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


class HostedClient:
    def __init__(self, model: str, api_base: str | None) -> None:
        os.environ.update(_VARIABLES)
        if api_base:
            # The OpenAI client insists on a key, and a local server has none.
            os.environ["OPENAI_API_KEY"] = os.environ.get("OPENAI_API_KEY") or "none"
        self._litellm = importlib.import_module("litellm")
        self._litellm.suppress_debug_info = True  # type: ignore[attr-defined]
        self._model = self._with_provider(model, api_base)
        self._api_base = api_base
        self._turns = asyncio.Semaphore(limits.HOSTED_CONCURRENT_CALLS)

    def _with_provider(self, model: str, api_base: str | None) -> str:
        try:
            self._litellm.get_llm_provider(model, api_base=api_base)
        except self._litellm.BadRequestError:
            if api_base:
                return f"openai/{model}"
            reason = f"litellm knows no provider for --model {model}; write it as PROVIDER/NAME"
            raise ModelError(ErrorCode.MODEL_FAILED, reason) from None
        return model

    async def complete(
        self, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any] | None = None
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
        self, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any] | None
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
        self, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any] | None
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
