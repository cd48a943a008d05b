"""Bearer tokens: who is calling, and may they."""

import hmac
from enum import Enum
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from maskproxy.state import Secrets
from maskproxy.vault.base import DEFAULT_CLIENT


class Role(Enum):
    AGENT = "agent"
    OPERATOR = "operator"


def role_of(authorization: str | None, secrets: Secrets) -> Role | None:
    scheme, _, token = (authorization or "").partition(" ")
    if scheme.lower() != "bearer":
        return None
    tokens = {Role.AGENT: secrets.agent_token, Role.OPERATOR: secrets.operator_token}
    for role, expected in tokens.items():
        if hmac.compare_digest(token.strip().encode(), expected.encode()):
            return role
    return None


def require(request: Request, role: Role) -> None:
    caller = role_of(request.headers.get("authorization"), request.app.state.secrets)
    if caller is None:
        raise HTTPException(401, "Send Authorization: Bearer TOKEN", {"WWW-Authenticate": "Bearer"})
    if caller is not role:
        raise HTTPException(403, f"This route takes the {role.value}'s token")


async def _agent_client(request: Request) -> str:
    require(request, Role.AGENT)
    return DEFAULT_CLIENT


# A route's parameter of this type admits only an agent, and holds its client's name.
AgentClient = Annotated[str, Depends(_agent_client)]
