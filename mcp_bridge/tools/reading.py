"""Implements the tools that read: each calls a service and shapes its result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mcp_bridge.budgets import Tier, allowance_for
from memory.core import signals
from memory.core.caller import Caller
from memory.core.limits import MAX_BUDGET_TOKENS
from memory.recall import about as subjects
from memory.recall import how as procedures
from memory.recall import listing, packing, work
from memory.recall import search as searching
from memory.recall.cards import Card, cards, procedure_cards
from memory.recall.context import briefing
from memory.scopes.reading import view_for_reading
from memory.services import reply_log
from memory.stats import usage
from memory.validation import parse_moment, parse_type

DEFAULT_PAGE = 50


@dataclass(frozen=True)
class Found:
    recall: searching.Recall
    packed: packing.Packed
    scope: str
    tier: Tier
    budget: int


def search(caller: Caller, **arguments: Any) -> Card:
    found = find(caller, **arguments)
    if found.recall.is_confident:
        _announce(caller, [card["id"] for card in found.packed.cards])
    return found.packed.reply()


def find(
    caller: Caller,
    *,
    query: str,
    scope: str = "",
    k: int = 0,
    types: Sequence[str] = (),
    budget_tokens: int | None = None,
    as_of: str = "",
) -> Found:
    """Search without counting the results as used."""
    view, allowance = view_for_reading(caller, scope), allowance_for(caller.agent)
    budget = allowance.budget(budget_tokens, k)
    k, wanted = k or allowance.results, [parse_type(name, field="types") for name in types]
    moment = parse_moment(as_of, field="as_of") if as_of else None
    recall = searching.search(view=view, query=query, k=k, types=wanted, as_of=moment, by_time=True)
    if moment is None:
        recall = work.with_work(recall, view, query, k, wanted)
    packed = packing.pack(allowance.trimmed(cards([hit.memory for hit in recall.hits])), recall.notices, budget)
    return Found(recall, packed, view.name, allowance.tier, budget)


def context(caller: Caller, *, scope: str = "", budget_tokens: int | None = None, task: str = "") -> str:
    view, budget = view_for_reading(caller, scope), allowance_for(caller.agent).budget(budget_tokens)
    preface = work.hand_offs_for(view, budget)
    made = briefing(view=view, budget=budget, task=task, preface=preface.text)
    reply_log.record(view, made.markdown, reply_log.briefed([*preface.ids, *made.ids]))
    signals.recalled.send_robust(Caller, caller=caller, ids=made.ids, is_briefing=True)
    return made.markdown


def list_page(caller: Caller, *, scope: str = "", type: str = "", limit: int | None = None, cursor: str = "") -> Card:
    selection = listing.Selection(types=(parse_type(type),) if type else ())
    view = view_for_reading(caller, scope)
    page = listing.page(view=view, selection=selection, limit=limit or DEFAULT_PAGE, cursor=cursor)
    shown, next_cursor = cards(page.memories), page.next_cursor
    if limit is None and len(fitting := packing.leading(shown, MAX_BUDGET_TOKENS // 2)) < len(shown):
        shown, next_cursor = fitting, listing.cursor_after(page.memories[len(fitting) - 1])
    usage.note_shown(caller, [card["id"] for card in shown])
    return {"memories": shown, **_present(next_cursor=next_cursor, notice=view.notice)}


def about(caller: Caller, *, subject: str, scope: str = "", k: int = 0) -> Card:
    allowance = allowance_for(caller.agent)
    found = subjects.about(view=view_for_reading(caller, scope), subject=subject, k=k or allowance.results)
    packed = packing.pack(allowance.trimmed(cards(found.memories)), found.notices, allowance.budget(None, k))
    _announce(caller, [card["id"] for card in packed.cards])
    return {**packed.reply(), "related": found.related}


def how(caller: Caller, *, situation: str, scope: str = "", k: int = 3) -> Card:
    recall = procedures.how(view=view_for_reading(caller, scope), situation=situation, k=k)
    shown = packing.leading(procedure_cards([hit.memory for hit in recall.hits]), MAX_BUDGET_TOKENS)
    _announce(caller, [card["id"] for card in shown])
    return {"procedures": shown, **_present(notice=" ".join(recall.notices))}


def _present(**values: Any) -> Card:
    return {name: value for name, value in values.items() if value}


def _announce(caller: Caller, ids: list[str]) -> None:
    signals.recalled.send_robust(Caller, caller=caller, ids=ids)
