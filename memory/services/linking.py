"""Adds and removes the edges between memories."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from memory.core.caller import HELIX, Caller
from memory.core.errors import InvalidInput
from memory.core.vocabulary import Relation, Status
from memory.history.commits import Change, commit
from memory.history.projection import state_of, states_of
from memory.history.state import Link, edge_id
from memory.learning import belief
from memory.models import Memory
from memory.recall.lookup import memory_anywhere, memory_for
from memory.services.curate import Changed
from memory.services.remember import replace_with
from memory.validation import clean_label

MAX_RELATION_CHARS = 64


def relate(*, caller: Caller, from_id: str, to_id: str, relation: str) -> str:
    """Add an edge and return its id.

    `supersedes` retires the other memory, and `coexists_with` brings back one that the judge retired for the other.
    """
    relation = re.sub(r"[\W_]+", "_", clean_label(relation, field="relation").lower()).strip("_")
    if not 0 < len(relation) <= MAX_RELATION_CHARS:
        raise InvalidInput("`relation` must be a short name.", "Try depends_on, related_to, about or contradicts.")
    with commit(actor=caller.agent, action="relate") as change:
        start, end = memory_anywhere(caller, from_id, field="from_id"), memory_anywhere(caller, to_id, field="to_id")
        _require_linkable(start, end, relation)
        if relation == Relation.SUPERSEDES:
            replace_with(change, caller, start.id, [end])
        elif not start.edges.filter(target=end.id, relation=relation).exists():
            if relation == Relation.CONTRADICTS:
                _reopen(change, start.id, end.id)
            elif relation == Relation.COEXISTS_WITH:
                _overrule_judge(change, start.id, end.id)
            change.link(start, Link(relation, end.id, caller.agent, change.at))
    return edge_id(start.id, relation, end.id)


def link(*, caller: Caller, ids: Sequence[str], to_id: str, relation: str) -> Changed:
    """Relate many memories to one, in a single version that one undo takes back."""
    with commit(actor=caller.agent, action="relate") as change:
        for from_id in ids:
            relate(caller=caller, from_id=from_id, to_id=to_id, relation=relation)
        return Changed(list(ids), change.version if change.revision_ids else None)


def import_link(*, caller: Caller, from_id: str, to_id: str, relation: str) -> None:
    """Add an edge like `relate`, but allow `supersedes` of a memory that was imported already retired."""
    with commit(actor=caller.agent, action="relate") as change:
        states = states_of([from_id, to_id])
        if relation != Relation.SUPERSEDES or len(states) < 2 or states[to_id].status != Status.SUPERSEDED:
            relate(caller=caller, from_id=from_id, to_id=to_id, relation=relation)
        elif not states[from_id].has_link(relation, to_id):
            change.put(*belief.superseded(states[to_id], states[from_id], agent=caller.agent, at=change.at))


def unrelate(*, caller: Caller, from_id: str, to_id: str, relation: str) -> Changed:
    with commit(actor=caller.agent, action="unrelate") as change:
        state = state_of(memory_for(caller, from_id, field="from_id").id)
        if not state.has_link(relation, to_id):
            return Changed([state.id], None)
        change.put(state.unlinked(relation, to_id))
        return Changed([state.id], change.version)


def _reopen(change: Change, one_id: str, other_id: str) -> None:
    """Remove an earlier decision to keep both memories, which a new conflict flag outranks."""
    before = state_of(one_id), state_of(other_id)
    change.put(*(state for state in belief.unlinked(*before, Relation.COEXISTS_WITH) if state not in before))


def _overrule_judge(change: Change, one_id: str, other_id: str) -> None:
    for new, old in permutations(states_of([one_id, other_id]).values(), 2):
        is_by_judge = (Relation.SUPERSEDES, old.id, HELIX) in {(k.relation, k.target, k.agent) for k in new.links}
        if is_by_judge and old.status == Status.SUPERSEDED and not old.folded_into:
            change.put(replace(old, status=Status.ACTIVE, valid_to=None), new.unlinked(Relation.SUPERSEDES, old.id))


def _require_linkable(start: Memory, end: Memory, relation: str) -> None:
    if start == end:
        raise InvalidInput("`from_id` and `to_id` are the same memory.", "Give two different ids.")
    for field, memory in (("from_id", start), ("to_id", end)):
        if memory.status == Status.FORGOTTEN:
            raise InvalidInput(f"`{field}` names a forgotten memory.", "Search for a current one.")
    may_span = relation not in (Relation.SUPERSEDES, Relation.CONTRADICTS)
    if start.scope != end.scope and not (may_span and (start.scope.is_global or end.scope.is_global)):
        raise InvalidInput("`from_id` and `to_id` are in different scopes.", "Relate memories of one project.")
    if relation == Relation.SUPERSEDES and start.status != Status.ACTIVE:
        raise InvalidInput("`from_id` is no longer current, so it cannot replace another.", "Search for a current one.")
