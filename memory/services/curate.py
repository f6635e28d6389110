"""Edits, forgets and restores stored memories. Each operation returns the version that undoes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from memory.anchors import earlier, placing
from memory.core.caller import OWNER, Caller
from memory.core.errors import Conflict
from memory.core.vocabulary import MemoryType, Relation, Status
from memory.db.bulk import among
from memory.history.commits import Change, commit
from memory.history.projection import state_of, states_of
from memory.history.references import as_note, reference_of
from memory.history.state import MemoryState, Origin
from memory.history.timeline import batches
from memory.learning import belief, consolidation, drafts
from memory.models import ConflictReason, Edge, Memory, WorkEntry
from memory.recall.lookup import found_at_once, memories_for
from memory.scopes.resolve import scope_for_writing
from memory.services import work
from memory.validation import admitted_text

RESTORED = "one was restored after the other had replaced it"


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
    work_ids: list[str] = field(default_factory=list)  # The hand-offs and lessons that changed, outside any version.
    flagged: int = 0


def edit(*, caller: Caller, ids: Sequence[str], changes: Edit, seen_revision: str = "") -> Changed:
    """Edit memories. With `seen_revision`, refuse to overwrite a change that the editor has not seen."""
    values: dict[str, object] = {name: value for name, value in vars(changes).items() if value is not None}
    if changes.content is not None:
        values["content"] = admitted_text(changes.content, field="content")
    with commit(actor=caller.agent, action="edit") as change:
        memories = memories_for(caller, ids)
        if seen_revision and any(revision_tag(memory) != seen_revision for memory in memories):
            raise Conflict("This memory changed while you were editing it. Nothing was saved.", "Review it and retry.")
        if changes.scope is not None:
            values["scope"] = scope_for_writing(caller, changes.scope).uid
        ids, written = _ids_of(memories), len(change.revision_ids)
        for batch in batches(ids):
            _edit(change, caller, states_of(batch), values)
        return Changed(ids, change.version if len(change.revision_ids) > written else None)


def revision_tag(memory: Memory) -> str:
    return "+".join(memory.heads)


def forget(*, caller: Caller, ids: Sequence[str], scope: str = "") -> Changed:
    """Hide memories from every recall. Their history stays, so `restore` brings them back."""
    with commit(actor=caller.agent, action="forget") as change:
        entries, memories = sorted_out(caller, ids, scope)
        kept = _ids_of([memory for memory in memories if memory.status != Status.FORGOTTEN])
        for batch in batches(kept):
            change.put(*(replace(state, status=Status.FORGOTTEN) for state in states_of(batch).values()))
        return _with_work(Changed(_ids_of(memories), change.version if kept else None), entries, Status.FORGOTTEN)


def restore(*, caller: Caller, ids: Sequence[str], scope: str = "") -> Changed:
    """Make forgotten, archived or superseded memories active again.

    One whose replacement is still active is flagged against it, since nobody has said that both are true.
    """
    with commit(actor=caller.agent, action="restore") as change:
        entries, memories = sorted_out(caller, ids, scope)
        retired = _ids_of([memory for memory in memories if memory.status != Status.ACTIVE])
        for batch in batches(retired):
            states = states_of(batch).values()
            change.put(*(replace(state, status=Status.ACTIVE, valid_to=None, folded_into="") for state in states))
        replaced = Edge.objects.filter(target__in=among(retired), relation=Relation.SUPERSEDES)
        olds = sorted(set(replaced.values_list("target", flat=True)))
        flagged = sum(_flag_against_successors(change, caller, state_of(memory_id)) for memory_id in olds)
        changed = Changed(_ids_of(memories), change.version if retired else None, flagged=flagged)
        return _with_work(changed, entries, Status.ACTIVE)


def sorted_out(caller: Caller, ids: Sequence[str], scope: str) -> tuple[list[WorkEntry], list[Memory]]:
    """Return the hand-offs and lessons that the ids name, and the memories."""
    plain = found_at_once(caller, ids, scope)
    entries, others = work.sorted_out(caller, [each for each in ids if each not in plain], scope)
    return entries, [*(plain[each] for each in ids if each in plain), *memories_for(caller, others, scope)]


def _ids_of(memories: Sequence[Memory]) -> list[str]:
    return list(dict.fromkeys(memory.id for memory in memories))


def _edit(change: Change, caller: Caller, before: dict[str, MemoryState], values: dict[str, object]) -> None:
    editor = Origin.of(caller, OWNER, change.at, belief.EDIT, by_user=caller.is_owner)
    after = [_with_edit_provenance(state, replace(state, **values), editor) for state in before.values()]  # type: ignore[arg-type]
    # A passage belongs to its file's project, so elsewhere it is a note.
    after = [state if state.scope == before[state.id].scope else as_note(state) for state in after]
    reworded = [state for state in after if state.content != before[state.id].content]
    restated = [state.id for state in after if state in reworded or state.scope != before[state.id].scope]
    earlier.set_aside(restated)
    rows = change.put(*(state for state in after if state != before[state.id]))
    drafts.embed_edited([(rows[state.id], state) for state in reworded])
    placing.unmark(restated)
    placing.renew(reworded, caller.folder)
    consolidation.enqueue(restated)


def _with_work(changed: Changed, entries: list[WorkEntry], status: Status) -> Changed:
    altered = [entry.id for entry in entries if entry.status != status]
    return replace(changed, ids=[*changed.ids, *work.set_status(entries, status)], work_ids=altered)


def _flag_against_successors(change: Change, caller: Caller, old: MemoryState) -> bool:
    is_passage = reference_of(old) is not None  # Two passages never conflict.
    rivals = [new for new in _active_successors(old.id) if new.scope.uid == old.scope and not (is_passage and new.path)]
    for memory in rivals:
        new = state_of(memory.id).unlinked(Relation.SUPERSEDES, old.id)
        change.put(belief.flagged(old, new, agent=caller.agent, at=change.at))
        ConflictReason.objects.update_or_create(memory=memory, other=old.id, defaults={"reason": RESTORED})
    return bool(rivals)


def _active_successors(memory_id: str) -> list[Memory]:
    """Return what stands in a memory's place today, through any chain of replacements."""
    seen, latest, active = {memory_id}, [memory_id], []
    while latest:
        edges = Edge.objects.filter(target__in=latest, relation=Relation.SUPERSEDES).select_related("memory__scope")
        newer = {edge.memory for edge in edges if edge.memory.id not in seen}
        seen.update(memory.id for memory in newer)
        active += [memory for memory in newer if memory.status == Status.ACTIVE]
        latest = [memory.id for memory in newer if memory.status != Status.ACTIVE]
    return active


def _with_edit_provenance(before: MemoryState, after: MemoryState, editor: Origin) -> MemoryState:
    return after if after.content == before.content else belief.confirmed_by(after, editor)
