"""REST: the twins of the tools and resources, for any token; and the owner's control over agents."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Body, Router, Schema

from helix_sdk.credentials import RETRY_HEADER
from mcp_bridge import agents
from mcp_bridge.models import Agent
from mcp_bridge.resources import read_resource
from mcp_bridge.tools.dispatch import call_tool
from memory.api.common import caller_of

for_agents = Router(tags=["tools"])
for_owner = Router(tags=["agents"])


class AgentOut(Schema):
    name: str
    first_seen: datetime | None
    last_seen: datetime | None
    revoked: bool


class TokenIn(Schema):
    name: str
    default_scope: str = ""


class TokenOut(Schema):
    token: str


class Revocation(Schema):
    name: str
    revoked: bool


@for_agents.post("/tools/{name}", response=dict[str, Any])
def run_tool(request: HttpRequest, name: str, arguments: Body[dict[str, Any]]) -> dict[str, Any]:
    """Takes and returns what the MCP tool does. The Markdown of `memory_context` comes as `context`."""
    reply = call_tool(caller_of(request), name, arguments, retry_key=request.headers.get(RETRY_HEADER, ""))
    return {"context": reply} if isinstance(reply, str) else reply


@for_agents.get("/resources/{path:name}", response=dict[str, Any])
def get_resource(request: HttpRequest, name: str, scope: str = "") -> dict[str, Any]:
    """The resource `helix://{name}`."""
    return read_resource(caller_of(request), name, scope)


@for_owner.get("/agents", response=list[AgentOut])
def list_agents(request: HttpRequest) -> QuerySet[Agent]:
    return Agent.objects.order_by("name")


@for_owner.post("/agents/tokens", response=TokenOut)
def issue_token(request: HttpRequest, body: TokenIn) -> dict[str, str]:
    return {"token": agents.issue_token(**body.dict())}


@for_owner.post("/agents/revocation", response={204: None})
def set_revocation(request: HttpRequest, body: Revocation) -> None:
    agents.set_revoked(**body.dict())
