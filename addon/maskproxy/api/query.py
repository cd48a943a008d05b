"""POST /v1/query: typed questions about regions."""

from fastapi import APIRouter, HTTPException, Request
from pydantic import ValidationError

from maskproxy.api.auth import AgentClient
from maskproxy.quarantine import limits
from maskproxy.quarantine.query import AnswerBatch, QueryBatch
from maskproxy.quarantine.service import Quarantine

_FAULTS_SHOWN = 20


def query_routes(quarantine: Quarantine) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/query")
    async def query(request: Request, client: AgentClient) -> AnswerBatch:
        """Answer `{"queries": [...]}`, in order."""
        batch = await _read_batch(request)
        return AnswerBatch(answers=await quarantine.answer(client, batch.queries))

    return router


async def _read_batch(request: Request) -> QueryBatch:
    # Not left to FastAPI, which reads a body of any size before it checks the token, and fails
    # with a 500 when it echoes a NaN in its 422.
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limits.BATCH_BYTES:
            raise HTTPException(413, f"A batch may be at most {limits.BATCH_BYTES} bytes")
    try:
        return QueryBatch.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        faults = error.errors(include_url=False, include_context=False, include_input=False)
        raise HTTPException(422, faults[:_FAULTS_SHOWN]) from None
