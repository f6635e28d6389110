"""Previews what an agent would get from a call, and why. Nothing here is logged or counts as use."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from mcp_bridge import budgets, limits
from mcp_bridge.agents import agent_name, enrolled
from mcp_bridge.models import Agent, Token
from mcp_bridge.tools import reading
from mcp_bridge.tools.arguments import coerce
from mcp_bridge.tools.catalog import TOOLS
from memory.core.caller import Caller
from memory.core.errors import NotFound
from memory.core.limits import MAX_BUDGET_TOKENS
from memory.models import Memory
from memory.recall import work
from memory.recall.context import TASK_RESULTS, briefing
from memory.recall.score import Score
from memory.recall.search import search
from memory.recall.tokens import compact_json, count_tokens
from memory.scopes.reading import view_for_reading

Fate = Literal["sent", "shortened", "cut"]
MAX_CUT = 50


@dataclass(frozen=True)
class Candidate:
    memory: Memory
    fate: Fate
    score: Score | None  # A briefing scores only what its task found.


@dataclass(frozen=True)
class Rehearsal:
    reply: str
    scope: str
    tier: budgets.Tier
    budget_tokens: int
    candidates: list[Candidate]

    @property
    def tokens(self) -> int:
        return count_tokens(self.reply)


def as_agent(owner: Caller, name: str, token_id: int | None = None) -> Caller:
    """Return a caller with an agent's limits.

    An agent that has never connected has none, and is not enrolled by this.
    """
    if token_id is not None:
        if (token := Token.objects.filter(pk=token_id, agent__name=agent_name(name)).first()) is None:
            raise NotFound("That agent has no token of that number.", "`helix agents` lists them.")
        return limits.caller_for(token.agent, token, owner.folder)
    if Agent.objects.filter(name=agent_name(name)).exists():
        return limits.caller_for(enrolled(name), folder=owner.folder)
    return Caller(agent_name(name), owner.folder)


def rehearse(caller: Caller, tool: str, arguments: Mapping[str, Any]) -> Rehearsal:
    given = coerce(TOOLS[tool].parameters, arguments)
    return _search(caller, **given) if tool == "memory_search" else _context(caller, **given)


def _search(caller: Caller, **arguments: Any) -> Rehearsal:
    found = reading.find(caller, **arguments)
    sent = {card["id"]: card["content"] for card in found.packed.cards}
    candidates = [
        Candidate(hit.memory, _fate(hit.memory, sent.get(hit.memory.id)), hit.score) for hit in found.recall.hits
    ]
    return Rehearsal(compact_json(found.packed.reply()), found.scope, found.tier, found.budget, candidates)


def _fate(memory: Memory, sent: str | None) -> Fate:
    if sent is None:
        return "cut"
    return "sent" if sent == memory.content else "shortened"


def _context(caller: Caller, *, scope: str = "", budget_tokens: int | None = None, task: str = "") -> Rehearsal:
    view, allowance = view_for_reading(caller, scope), budgets.allowance_for(caller.agent)
    budget = allowance.budget(budget_tokens)
    made = briefing(view=view, budget=budget, task=task, preface=work.hand_offs_for(view, budget).text)
    cut = [each for each in briefing(view=view, budget=MAX_BUDGET_TOKENS, task=task).ids if each not in made.ids]
    hits = search(view=view, query=task, k=TASK_RESULTS, field="task").hits if task else []
    scores = {hit.memory.id: hit.score for hit in hits}
    ids = [*made.ids, *cut[:MAX_CUT]]
    memories = Memory.objects.select_related("scope").in_bulk(ids, field_name="id")
    candidates = [Candidate(memories[each], "cut", scores.get(each)) for each in ids if each in memories]
    text = " ".join(made.markdown.split())
    for position, candidate in enumerate(candidates):
        if candidate.memory.id in made.ids:
            is_whole = " ".join(candidate.memory.content.split()) in text
            candidates[position] = replace(candidate, fate="sent" if is_whole else "shortened")
    return Rehearsal(made.markdown, view.name, allowance.tier, budget, candidates)
