"""Builds the resources about this Helix: its agents, its models and its budgets."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from django.utils import timezone

from mcp_bridge import budgets
from mcp_bridge.models import Agent
from mcp_bridge.resources import shapes
from memory.core import options
from memory.core.caller import Caller
from memory.embedding import download, onnx, selection
from memory.embedding.hub import cached_file
from memory.llm import router
from memory.modelhost import JUDGE_MODEL

MAX_LISTED = 100
ACTIVE_FOR = timedelta(minutes=10)
_POLICY = (
    "A call that passes no `budget_tokens` or `k` gets those of its agent's budget. Tier A returns whole memories;"
    " B and C shorten each and leave out lesser fields. The user sets them with `helix agents budget`."
)


def sessions() -> shapes.SessionsResource:
    recently = timezone.now() - ACTIVE_FOR

    def presence(last_seen: datetime) -> Literal["active", "idle"]:
        return "active" if last_seen > recently else "idle"

    seen = [
        shapes.AgentSession(
            name=agent.name,
            status="revoked" if agent.revoked else presence(agent.last_seen),
            first_seen=agent.first_seen.isoformat(timespec="seconds"),
            last_seen=agent.last_seen.isoformat(timespec="seconds"),
        )
        for agent in Agent.objects.order_by("-last_seen")[:MAX_LISTED]
        if agent.first_seen and agent.last_seen
    ]
    return {"sessions": seen} if seen else {"sessions": [], "note": "No agent has connected yet."}


def models() -> shapes.ModelsResource:
    usable: list[shapes.UsableModel] = []
    missing = []
    chosen = options.current()
    if download.is_needed() or selection.last_error():
        missing.append("The embedding model is not available, so search is by keyword.")
    elif chosen.embedding_url:
        usable.append({"id": selection.current().space, "role": "embedding"})
    else:
        usable.append({"id": f"local/{chosen.embedding_model or onnx.REPOSITORY}", "role": "embedding"})
    if chosen.judge_model and cached_file(JUDGE_MODEL, "model.safetensors"):
        usable.append({"id": f"local/{JUDGE_MODEL}", "role": "judge"})
    else:
        missing.append("The judge model is off or not downloaded yet, so memories are compared by their words.")
    usable += [{"id": provider.label, "role": "chat"} for provider in router.usable()]
    return {"models": usable, "note": " ".join(missing)} if missing else {"models": usable}


def context_budgets(caller: Caller) -> shapes.BudgetsResource:
    """List each budget that the owner has set, and what applies to each agent that has none of its own."""
    own = {each.name: each for each in budgets.stored()}
    fallback = own.pop(budgets.EVERYONE, budgets.BUILT_IN)
    for name in Agent.objects.filter(revoked=False).order_by("name").values_list("name", flat=True)[:MAX_LISTED]:
        own.setdefault(name, replace(budgets.allowance_for(name), name=name, is_set=False))
    resource = shapes.BudgetsResource(
        budgets=[_budget(each) for each in own.values()][:MAX_LISTED],
        fallback=_budget(fallback),
        yours=_budget(budgets.allowance_for(caller.agent)),
        policy=_POLICY,
    )
    if not own:
        resource["note"] = "No agent has connected and no budget is set, so the fallback applies."
    return resource


def _budget(each: budgets.Allowance) -> shapes.ContextBudget:
    return {
        "name": each.name,
        "tier": each.tier,
        "budget_tokens": each.tokens,
        "k": each.results,
        "is_set": each.is_set,
    }
