"""Changing what is already stored. Each function returns the version that undoes it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memory.anchors import placing
from memory.caller import OWNER, Caller
from memory.errors import Conflict, InvalidInput
from memory.history.commits import Change, commit
from memory.history.projection import state_of, states_of
from memory.history.state import Link, MemoryState, Origin, edge_id
from memory.learning import belief, consolidation
from memory.models import Memory
from memory.scopes.resolve import scope_for_writing
from memory.services import drafts
from memory.services.lookup import memory_anywhere, memory_for
from memory.services.remember import replace_with
from memory.validation import admitted_text, clean_label
from memory.vocabulary import MemoryType, Relation, Status

MAX_RELATION_CHARS = 64


@dataclass(frozen=True)
class Edit:
    """None leaves a field as it is."""

    content: str | None = None
    type: MemoryType | None = None
    scope: str | None = None
    pinned: bool | None = None
    importance: float | None = None


@dataclass(frozen=True)
class Changed:
    ids: list[str]
    version: int | None  # None if nothing had to change.


def edit(*, caller: Caller, ids: Sequence[str], changes: Edit, seen_revision: str = "") -> Changed:
    """With `seen_revision`, refuses to overwrite a change that the editor has not seen."""
    values: dict[str, object] = {name: value for name, value in vars(changes).items() if value is not None}
    if changes.content is not None:
        values["content"] = admitted_text(changes.content, field="content")
    with commit(actor=caller.agent, action="edit") as change:
        memories = [memory_for(caller, memory_id) for memory_id in ids]
        if seen_revision and any(revision_tag(memory) != seen_revision for memory in memories):
            raise Conflict("This memory changed while you were editing it. Nothing was saved.", "Review it and retry.")
        if changes.scope is not None:
            values["scope"] = scope_for_writing(caller, changes.scope).uid
        witness = Origin.of(caller, OWNER, change.at, belief.EDIT, by_user=caller.is_owner)
        before = states_of(memory.id for memory in memories)
        after = [_witnessed(state, replace(state, **values), witness) for state in before.values()]  # type: ignore[arg-type]
        rows = change.put(*(state for state in after if state != before[state.id]))
        reworded = [state for state in after if state.content != before[state.id].content]
        drafts.embed_edited([(rows[state.id], state) for state in reworded])
        restated = [state.id for state in after if state in reworded or state.scope != before[state.id].scope]
        placing.unanchor(restated)
        consolidation.consider(restated)
        return Changed(list(before), change.version if rows else None)


def revision_tag(memory: Memory) -> str:
    return "+".join(memory.heads)


def forget(*, caller: Caller, ids: Sequence[str], scope: str = "") -> Changed:
    """Hides memories from every recall. Their history stays, so `restore` brings them back."""
    with commit(actor=caller.agent, action="forget") as change:
        states = states_of(memory_for(caller, memory_id, scope=scope).id for memory_id in ids)
        kept = [state for state in states.values() if state.status != Status.FORGOTTEN]
        change.put(*(replace(state, status=Status.FORGOTTEN) for state in kept))
        return Changed(list(states), change.version if kept else None)


def restore(*, caller: Caller, ids: Sequence[str], scope: str = "") -> Changed:
    """Makes forgotten, archived or superseded memories active again."""
    with commit(actor=caller.agent, action="restore") as change:
        states = states_of(memory_for(caller, memory_id, scope=scope).id for memory_id in ids)
        retired = [state for state in states.values() if state.status != Status.ACTIVE]
        change.put(*(replace(state, status=Status.ACTIVE, valid_to=None, folded_into="") for state in retired))
        return Changed(list(states), change.version if retired else None)


def relate(*, caller: Caller, from_id: str, to_id: str, relation: str) -> str:
    """Returns the edge's id. `supersedes` has its usual effect: it retires the other memory."""
    relation = re.sub(r"[\W_]+", "_", clean_label(relation, field="relation").lower()).strip("_")
    if not 0 < len(relation) <= MAX_RELATION_CHARS:
        raise InvalidInput("`relation` must be a short name.", "Try depends_on, related_to, about or contradicts.")
    with commit(actor=caller.agent, action="relate") as change:
        start, end = memory_anywhere(caller, from_id, field="from_id"), memory_anywhere(caller, to_id, field="to_id")
        _require_linkable(start, end, relation)
        state = state_of(start.id)
        if relation == Relation.SUPERSEDES:
            replace_with(change, caller, start.id, [end])
        elif not state.has_link(relation, end.id):
            if relation == Relation.CONTRADICTS:
                _reopen(change, start.id, end.id)
            change.put(state_of(start.id).linked(Link(relation, end.id, caller.agent, change.at)))
    return edge_id(start.id, relation, end.id)


def import_link(*, caller: Caller, from_id: str, to_id: str, relation: str) -> None:
    """Like `relate`, but a file may say `supersedes` of a memory that arrived already retired."""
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
    """A new flag on a pair outranks an earlier decision to keep both."""
    before = state_of(one_id), state_of(other_id)
    change.put(*(state for state in belief.unlinked(*before, Relation.COEXISTS_WITH) if state not in before))


def _witnessed(before: MemoryState, after: MemoryState, witness: Origin) -> MemoryState:
    return after if after.content == before.content else belief.vouched_for(after, witness)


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
