"""Lists and settles what waits for the owner: pairs that may conflict, and memories that may no longer hold."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.utils import timezone

from memory.anchors import earlier, placing
from memory.core.caller import HELIX, OWNER, Caller
from memory.core.errors import Conflict, NotFound
from memory.core.limits import MAX_PAGE
from memory.core.vocabulary import Relation, Status
from memory.db.raw import fetch
from memory.history.commits import commit
from memory.history.projection import state_of, states_of
from memory.history.state import Link, MemoryState, Origin
from memory.history.timeline import batches
from memory.learning import belief
from memory.models import ConflictReason, Edge, Memory, Outdated
from memory.models.local import ForgetRequest
from memory.recall.cards import warnings
from memory.recall.lookup import memories_for, memory_for
from memory.recall.replaced import SHOWN_FOR
from memory.scopes.resolve import View
from memory.services import work
from memory.services.curate import Changed, forget

REVIEW = "review"


class Keep(StrEnum):
    OLDER = "older"
    NEWER = "newer"
    BOTH = "both"


@dataclass(frozen=True)
class OpenConflict:
    older: Memory
    newer: Memory
    reason: str
    since: datetime


@dataclass(frozen=True)
class Replacement:
    older: Memory
    newer: Memory
    since: datetime


@dataclass(frozen=True)
class Queue:
    conflicts: list[OpenConflict]
    outdated: list[Outdated | ForgetRequest]
    conflict_count: int
    outdated_count: int


def waiting(view: View, *, limit: int) -> Queue:
    """Return the open conflicts and outdated memories, newest first. The counts cover what the limit leaves out."""
    limit = min(max(limit, 0), MAX_PAGE)
    flags, rows = _open_flags(view), _rows_outdated(view)
    edges = Edge.objects.filter(id__in=flags[:limit]).select_related("memory__scope").order_by("-id")
    marks = Outdated.objects.filter(memory__in=rows[:limit]).select_related("memory__scope").order_by("-since")
    requests = [each for each in _open_requests() if each.memory.scope_id in view.scopes]
    doubted: list[Outdated | ForgetRequest] = [*requests, *marks]
    return Queue(_described(list(edges)), doubted[:limit], len(flags), len(requests) + len(rows))


def replaced_lately(view: View) -> list[Replacement]:
    """Return the notes that the judge retired in the last two weeks and that are still retired, newest first."""
    rulings = Edge.objects.filter(relation=Relation.SUPERSEDES, agent=HELIX, at__gt=timezone.now() - SHOWN_FOR)
    retired = Memory.objects.filter(id__in=rulings.values("target"), status=Status.SUPERSEDED, folded_into="", path="")
    olds = {memory.id: memory for memory in retired.select_related("scope") if memory.scope_id in view.scopes}
    return [
        Replacement(old, edge.memory, edge.at)
        for edge in rulings.select_related("memory__scope").order_by("-at", "-id")
        if (old := olds.get(edge.target)) and old.scope_id == edge.memory.scope_id
        if edge.memory.status != Status.FORGOTTEN and not edge.memory.folded_into
    ]


def settle(*, caller: Caller, older: str, newer: str, keep: Keep) -> Changed:
    """Settle a conflict by keeping one memory or both.

    The one not kept is superseded by the other, so the decision can be undone like any change.
    """
    with commit(actor=caller.agent, action=REVIEW) as change:
        first = state_of(memory_for(caller, older, field="older").id)
        second = state_of(memory_for(caller, newer, field="newer").id)
        before = first, second
        first, second = belief.unlinked(first, second, Relation.CONTRADICTS)
        if (first, second) == before or {first.status, second.status} != {Status.ACTIVE}:
            raise Conflict("These two are not in conflict, or no longer. Nothing was changed.", "See `helix review`.")
        if keep == Keep.BOTH:
            second = second.linked(Link(Relation.COEXISTS_WITH.value, first.id, caller.agent, change.at))
        else:
            kept, dropped = (first, second) if keep == Keep.OLDER else (second, first)
            kept = _confirmed_by(kept, caller, change.at)
            first, second = belief.superseded(dropped, kept, agent=caller.agent, at=change.at)
        change.put(*(state for state in (first, second) if state not in before))
        return Changed([state.id for state in before], change.version)


def keep_all(*, caller: Caller, view: View, flagged_by: datetime) -> Changed:
    """Keep both sides of every conflict that was open at that time, as one version."""
    with commit(actor=caller.agent, action=REVIEW) as change:
        ids: list[str] = []
        for flags in batches(_open_flags(view)):
            for pair in _described(list(Edge.objects.filter(id__in=flags).select_related("memory__scope"))):
                if pair.since <= flagged_by:
                    ids += settle(caller=caller, older=pair.older.id, newer=pair.newer.id, keep=Keep.BOTH).ids
        return Changed(list(dict.fromkeys(ids)), change.version if ids else None)


def confirm(*, caller: Caller, ids: list[str]) -> Changed:
    """Record that memories marked as outdated or changed still hold, and anchor them to the code as it is today."""
    with commit(actor=caller.agent, action=REVIEW) as change:
        memories, confirmed = memories_for(caller, ids), list[str]()
        asked_about = {request.memory.id for request in _open_requests()}
        for batch in batches(memories):
            marked = [each for each, marks in warnings(batch).items() if marks.keys() & {"outdated", "code_changed"}]
            states = states_of([*marked, *(memory.id for memory in batch if memory.id in asked_about)])
            earlier.set_aside(states.keys())
            placing.renew(list(states.values()), caller.folder)
            confirmed += change.put(*(_confirmed_by(state, caller, change.at) for state in states.values()))
        return Changed([memory.id for memory in memories], change.version if confirmed else None)


def forget_or_ask(*, caller: Caller, ids: Sequence[str], scope: str = "") -> tuple[list[str], list[str]]:
    """Forget memories, except that an agent can only ask for a pinned one. Return the ids forgotten, and asked for."""
    with commit(actor=caller.agent, action="forget") as change:
        pinned = {} if caller.is_owner else _pinned_among(caller, ids, scope)
        for memory in pinned.values():
            ForgetRequest.objects.update_or_create(memory=memory, defaults={"agent": caller.agent, "since": change.at})
        removed = forget(caller=caller, ids=[each for each in ids if each not in pinned], scope=scope).ids
        return removed, list(dict.fromkeys(memory.id for memory in pinned.values()))


def _pinned_among(caller: Caller, ids: Sequence[str], scope: str) -> dict[str, Memory]:
    """Return the active pinned memories, by the id that was given, which may be a folded duplicate's."""
    found = {}
    _, memory_ids = work.sorted_out(caller, ids, scope)
    for given in memory_ids:
        with suppress(NotFound):  # Forgetting it says so.
            found[given] = memory_for(caller, given, scope=scope)
    return {given: memory for given, memory in found.items() if memory.pinned and memory.status == Status.ACTIVE}


def _confirmed_by(state: MemoryState, caller: Caller, at: datetime) -> MemoryState:
    return belief.confirmed_by(state, Origin.of(caller, OWNER, at, REVIEW, by_user=caller.is_owner))


def _open_flags(view: View) -> list[int]:
    """Return the open conflicts in view, as one edge for each pair.

    The cross joins make the planner start from the few flags, not from the scope.
    """
    table = Memory._meta.db_table
    found = fetch(
        f"SELECT max(edge.id), one.scope_id FROM {Edge._meta.db_table} edge"
        f" CROSS JOIN {table} one CROSS JOIN {table} other WHERE one.row = edge.memory_id AND other.id = edge.target"
        " AND edge.relation = %s AND one.status = %s AND other.status = one.status AND other.scope_id = one.scope_id"
        " AND (one.path = '' OR other.path = '')"  # Two passages never conflict, whatever an earlier release flagged.
        " GROUP BY one.scope_id, one.row + other.row, abs(one.row - other.row) ORDER BY 1 DESC",
        [Relation.CONTRADICTS.value, Status.ACTIVE.value],
    )
    return [edge for edge, scope in found if scope in view.scopes]


def _open_requests() -> list[ForgetRequest]:
    """Return the requests to forget a memory that the owner has not answered by changing it in any way."""
    requests = ForgetRequest.objects.select_related("memory__scope").order_by("-since")
    return [each for each in requests if each.memory.pinned and each.memory.updated_at <= each.since]


def _rows_outdated(view: View) -> list[int]:
    marked = Outdated.objects.order_by("-since").values_list("memory_id", "memory__scope_id", "memory__status")
    return [row for row, scope, status in marked if scope in view.scopes and status == Status.ACTIVE]


def _described(edges: list[Edge]) -> list[OpenConflict]:
    others = Memory.objects.select_related("scope").in_bulk([edge.target for edge in edges], field_name="id")
    stored = ConflictReason.objects.filter(memory__in=[edge.memory_id for edge in edges])
    reasons = {(each.memory_id, each.other): each.reason for each in stored}
    found = []
    for edge in edges:
        older, newer = sorted((edge.memory, others[edge.target]), key=lambda memory: (memory.valid_from, memory.row))
        reason = reasons.get((edge.memory_id, edge.target), f"flagged by {edge.agent}")
        found.append(OpenConflict(older, newer, reason, edge.at))
    return found
