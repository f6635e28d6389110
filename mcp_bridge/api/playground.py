"""Serves the route that previews an agent's call."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Router, Schema

from mcp_bridge import playground
from mcp_bridge.budgets import Tier
from memory.api.common import caller_of
from memory.api.recall import ScoreOut
from memory.api.shapes import MemoryOut, memories_out

router = Router(tags=["agents"])


class RehearsalIn(Schema):
    agent: str
    token_id: int | None = Field(None, description="Applies that token's limits and default scope too.")
    tool: Literal["memory_search", "memory_context"] = "memory_search"
    query: str = Field("", description="For `memory_context`, the task.")
    scope: str = ""
    k: int | None = None
    types: list[str] = []
    budget_tokens: int | None = None
    as_of: str = ""


class CandidateOut(MemoryOut):
    fate: playground.Fate
    score: ScoreOut | None


class RehearsalOut(Schema):
    reply: str = Field(description="The very text that the agent would get.")
    tokens: int
    budget_tokens: int
    tier: Tier
    scope: str
    memories: list[CandidateOut]


@router.post("/agents/playground", response=RehearsalOut)
def rehearse(request: HttpRequest, body: RehearsalIn) -> dict[str, Any]:
    """Run a call under an agent's limits and budget. It is not logged, and does not count as use."""
    caller = playground.as_agent(caller_of(request), body.agent, body.token_id)
    arguments = body.dict(include={"query", "scope", "k", "types", "budget_tokens", "as_of"})
    if body.tool == "memory_context":
        arguments = {"task": body.query, "scope": body.scope, "budget_tokens": body.budget_tokens}
    result = playground.rehearse(caller, body.tool, arguments)
    shown = memories_out([candidate.memory for candidate in result.candidates])
    memories = [{**memory, **vars(each)} for memory, each in zip(shown, result.candidates, strict=True)]
    return {**vars(result), "tokens": result.tokens, "memories": memories}
