"""Serves the routes for agents, their tokens, limits and budgets."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Router, Schema

from mcp_bridge import agents, budgets
from mcp_bridge.activity import journal
from mcp_bridge.limits import Limits, allowed, limits_of, scope_names, starting_scope
from mcp_bridge.models import Agent, Token
from memory.api.common import Several, caller_of

router = Router(tags=["agents"])


class TokenSummary(Schema):
    id: int
    label: str
    default_scope: str
    created_at: datetime
    limits: Limits
    allowed: Limits = Field(description="What it can do, under its own limits and its agent's.")
    scope: str = Field(description="Where a call goes that names no scope.")


class AgentOut(Schema):
    name: str
    first_seen: datetime | None
    last_seen: datetime | None
    last_used: datetime | None = Field(description="When it last called a tool. Null if it has only ever connected.")
    revoked: bool
    is_local: bool = Field(description="Whether it has come with no token, by the stdio command or a hook.")
    limits: Limits
    allowed: Limits = Field(description="What it can do with no token.")
    budget: budgets.Allowance
    tokens: list[TokenSummary]


class LimitsIn(Schema):
    name: str
    read_only: bool = False
    scopes: Several | None = Field(None, description="The only scopes in reach. Null means all.")


class TokenIn(LimitsIn):
    default_scope: str = ""
    label: str = ""


class TokenOut(Schema):
    id: int
    token: str
    scope: str = Field(description="Where a call goes that names no scope.")


class Revocation(Schema):
    name: str
    revoked: bool


class BudgetSize(Schema):
    tier: budgets.Tier = "A"
    tokens: int | None = Field(None, description="Default: the tier's own.")


class BudgetIn(BudgetSize):
    name: str = Field(description="An agent, a pattern such as `local-*`, or `*` for the fallback.")


class AgentLimitsIn(LimitsIn):
    budget: BudgetSize | None = Field(None, description="Set with the limits, or neither is. Null leaves it as it is.")


@router.get("/agents", response=list[AgentOut])
def list_agents(request: HttpRequest) -> list[dict[str, Any]]:
    journal.flush()
    names = scope_names()
    return [
        {
            **vars(agent),
            "limits": limits_of(agent, names),
            "allowed": allowed(agent),
            "budget": budgets.allowance_for(agent.name),
            "tokens": [_summary(token, names) for token in agent.tokens.all()],
        }
        for agent in Agent.objects.order_by("name").prefetch_related("tokens")
    ]


@router.post("/agents/tokens", response=TokenOut)
def issue_token(request: HttpRequest, body: TokenIn) -> dict[str, Any]:
    """Issue a token for an agent. It is shown only this once."""
    stored, token = agents.issue_token(
        caller=caller_of(request),
        limits=Limits(body.read_only, body.scopes),
        **body.dict(include={"name", "default_scope", "label"}),
    )
    return {"id": stored.pk, "token": token, "scope": starting_scope(stored)}


@router.delete("/agents/tokens/{token_id}", response={204: None})
def delete_token(request: HttpRequest, token_id: int) -> None:
    agents.delete_token(token_id)


@router.put("/agents/limits", response={204: None})
def set_limits(request: HttpRequest, body: AgentLimitsIn) -> None:
    """Replace the limits on the agent's shim, hooks and tokens."""
    budget = budgets.checked(name=agents.agent_name(body.name), **body.budget.dict()) if body.budget else None
    limits = Limits(body.read_only, body.scopes)
    agents.set_limits(caller=caller_of(request), name=body.name, limits=limits, budget=budget)


@router.post("/agents/revocation", response={204: None})
def set_revocation(request: HttpRequest, body: Revocation) -> None:
    agents.set_revoked(**body.dict())


@router.put("/agents/budgets", response={204: None})
def set_budget(request: HttpRequest, body: BudgetIn) -> None:
    """Set a budget. `GET /memory/context-budgets` lists them."""
    budgets.set_budget(**body.dict())


@router.delete("/agents/budgets", response={204: None})
def clear_budget(request: HttpRequest, name: str) -> None:
    budgets.clear_budget(name)


def _summary(token: Token, names: dict[str, str]) -> dict[str, Any]:
    rights = {"limits": limits_of(token, names), "allowed": allowed(token.agent, token)}
    return {**vars(token), **rights, "scope": starting_scope(token)}
