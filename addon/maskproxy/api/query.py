"""POST /v1/query: typed questions about regions."""

from fastapi import APIRouter, Request

from maskproxy.api.auth import AgentClient
from maskproxy.api.bodies import read_body
from maskproxy.quarantine import limits
from maskproxy.quarantine.query import AnswerBatch, QueryBatch
from maskproxy.quarantine.service import Quarantine


def query_routes(quarantine: Quarantine) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/query")
    async def query(request: Request, client: AgentClient) -> AnswerBatch:
        """Answer `{"queries": [...]}`, in order."""
        batch = await read_body(request, QueryBatch, limits.BATCH_BYTES)
        return AnswerBatch(answers=await quarantine.answer(client, batch.queries))

    return router
