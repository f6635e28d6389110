"""Edits, forgets and restores stored memories. Each operation returns the version that undoes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memory.anchors import placing
from memory.core.caller import OWNER, Caller
from memory.core.errors import Conflict
from memory.core.vocabulary import MemoryType, Status
from memory.history.commits import commit
from memory.history.projection import states_of
from memory.history.references import as_note
from memory.history.state import MemoryState, Origin
from memory.learning import belief, consolidation, drafts
from memory.models import Memory
from memory.recall.lookup import memory_for
from memory.scopes.resolve import scope_for_writing
from memory.services import work
from memory.validation import admitted_text


@dataclass(frozen=True)
class Edit:
    """Holds the fields to change. None leaves a field as it is."""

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
    """Edit memories. With `seen_revision`, refuse to overwrite a change that the editor has not seen."""
    values: dict[str, object] = {name: value for name, value in vars(changes).items() if value is not None}
    if changes.content is not None:
        values["content"] = admitted_text(changes.content, field="content")
    with commit(actor=caller.agent, action="edit") as change:
        memories = [memory_for(caller, memory_id) for memory_id in ids]
        if seen_revision and any(revision_tag(memory) != seen_revision for memory in memories):
            raise Conflict("This memory changed while you were editing it. Nothing was saved.", "Review it and retry.")
        if changes.scope is not None:
            values["scope"] = scope_for_writing(caller, changes.scope).uid
        editor = Origin.of(caller, OWNER, change.at, belief.EDIT, by_user=caller.is_owner)
        before = states_of(memory.id for memory in memories)
        after = [_with_edit_provenance(state, replace(state, **values), editor) for state in before.values()]  # type: ignore[arg-type]
        # A passage belongs to its file's project, so elsewhere it is a note.
        after = [state if state.scope == before[state.id].scope else as_note(state) for state in after]
        rows = change.put(*(state for state in after if state != before[state.id]))
        reworded = [state for state in after if state.content != before[state.id].content]
        drafts.embed_edited([(rows[state.id], state) for state in reworded])
        restated = [state.id for state in after if state in reworded or state.scope != before[state.id].scope]
        placing.unmark(restated)
        placing.renew(reworded, caller.folder)
        consolidation.enqueue(restated)
        return Changed(list(before), change.version if rows else None)


def revision_tag(memory: Memory) -> str:
    return "+".join(memory.heads)


def forget(*, caller: Caller, ids: Sequence[str], scope: str = "") -> Changed:
    """Hide memories from every recall. Their history stays, so `restore` brings them back."""
    entries, ids = work.sorted_out(caller, ids, scope)
    with commit(actor=caller.agent, action="forget") as change:
        states = states_of(memory_for(caller, memory_id, scope=scope).id for memory_id in ids)
        kept = [state for state in states.values() if state.status != Status.FORGOTTEN]
        change.put(*(replace(state, status=Status.FORGOTTEN) for state in kept))
        return Changed([*states, *work.set_status(entries, Status.FORGOTTEN)], change.version if kept else None)


def restore(*, caller: Caller, ids: Sequence[str], scope: str = "") -> Changed:
    """Make forgotten, archived or superseded memories active again."""
    entries, ids = work.sorted_out(caller, ids, scope)
    with commit(actor=caller.agent, action="restore") as change:
        states = states_of(memory_for(caller, memory_id, scope=scope).id for memory_id in ids)
        retired = [state for state in states.values() if state.status != Status.ACTIVE]
        change.put(*(replace(state, status=Status.ACTIVE, valid_to=None, folded_into="") for state in retired))
        return Changed([*states, *work.set_status(entries, Status.ACTIVE)], change.version if retired else None)


def _with_edit_provenance(before: MemoryState, after: MemoryState, editor: Origin) -> MemoryState:
    return after if after.content == before.content else belief.confirmed_by(after, editor)
