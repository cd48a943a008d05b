"""JSON in and out."""

import json

from fastapi import HTTPException, Request, Response
from pydantic import BaseModel, ValidationError

_FAULTS_SHOWN = 20


async def read_body[Model: BaseModel](request: Request, model: type[Model], limit: int) -> Model:
    # Not left to FastAPI, which reads a body of any size before it checks the token, and fails
    # with a 500 when it echoes a NaN in its 422.
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            raise HTTPException(413, f"The body may be at most {limit} bytes")
    try:
        return model.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        faults = error.errors(include_url=False, include_context=False, include_input=False)
        raise HTTPException(422, faults[:_FAULTS_SHOWN]) from None


def private_json(content: object, status: int = 200) -> Response:
    """In ASCII, so that it is safe in a terminal, and never left in a browser's cache on disk."""
    headers = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
    return Response(json.dumps(content), status, headers, "application/json")
