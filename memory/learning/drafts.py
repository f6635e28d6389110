"""Stores drafts as memories. Notes, extracted statements and imports all take this one path."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from memory.anchors import placing
from memory.core.caller import OWNER, Caller
from memory.core.errors import Unavailable
from memory.core.fingerprints import fingerprint, normal_form
from memory.core.vocabulary import GLOBAL, MemoryType, Status
from memory.db.bulk import fetch_among
from memory.embedding import selection
from memory.embedding.passages import WHOLE_BYTES, Embedded, embed_memories
from memory.extraction import is_about_user
from memory.extraction.typing_rules import is_about_speaker
from memory.history import undo
from memory.history.commits import Change
from memory.history.projection import states_of
from memory.history.state import MemoryState, Origin
from memory.ids import new_id
from memory.index import damage, vectors
from memory.learning import belief, consolidation, packages
from memory.models import Memory, Scope
from memory.recall.lookup import survivor_of
from memory.recall.rows import memories_at
from memory.scopes.resolve import scope_for_writing
from memory.stats import usage


@dataclass(frozen=True)
class Draft:
    """Holds a memory that is checked and redacted, but not yet stored."""

    content: str
    type: MemoryType
    scope: Scope
    origin: Origin
    attributes: Mapping[str, Any] = field(default_factory=dict)
    status: Status = Status.ACTIVE
    has_own_date: bool = False  # For an import: its record says when it was said.


@dataclass(frozen=True)
class Stored:
    id: str
    is_new: bool
    version: int | None = None


def target_scope(caller: Caller, scope: str, content: str, kind: MemoryType | None = None) -> Scope:
    """Return the scope to store a text in.

    Without an explicit scope, what the user says about themselves follows them to every project. What an agent
    concludes about them stays where it was learned, whatever type it gives it.
    """
    is_personal = is_about_user(content, kind) if caller.is_owner else is_about_speaker(content)
    return scope_for_writing(caller, scope or (GLOBAL if is_personal and caller.may_reach(GLOBAL) else ""))


def embed_if_quick(memories: Sequence[tuple[str, str]]) -> Embedded | None:
    """Embed texts now if the model is quick, and otherwise leave them to the worker.

    Call it before taking the write lock.
    """
    if memories and selection.current().is_quick:
        with suppress(Unavailable):
            return embed_memories(memories)
    return None


def embed_meanwhile(content: str, kind: MemoryType) -> Embedded | Future[Embedded | None] | None:
    """Embed a short text on another core while it is stored, and a long one at once.

    A long one would otherwise keep other writers waiting.
    """
    if len(content) > WHOLE_BYTES:
        return embed_if_quick([(content, kind)])
    return selection.aside.submit(embed_if_quick, [(content, kind)])


def embed_edited(edited: Sequence[tuple[int, MemoryState]]) -> None:
    """Embed edited memories, given as rows with their new states, so that the next search knows the new wording."""
    if embedded := embed_if_quick([(state.content, state.type) for _, state in edited]):
        _keep_vectors(embedded, [row for row, _ in edited])


def store(
    change: Change,
    drafts: Sequence[Draft],
    *,
    folder: str = "",
    embedded: Embedded | Future[Embedded | None] | None = None,
    imported: bool = False,
    as_is: bool = False,
    follow_folds: bool = True,
) -> list[Stored]:
    """Store drafts, and queue the new memories to be consolidated and anchored.

    An exact duplicate only adds provenance to the existing memory. An import may be run again, so it never brings back
    what it added before and has since been retired, unless that was by an undo or a rollback.
    """
    known = _exact_duplicates(drafts, imported=imported, follow_folds=follow_folds)
    states = states_of(set(known.values()))
    undone = undo.forgotten_by_going_back(states.values()) if imported else set()
    changed: dict[str, MemoryState] = {}
    retold: dict[str, datetime] = {}
    results = []
    for draft in drafts:
        key = draft.scope.pk, normal_form(draft.content)
        is_new = key not in known
        if is_new:
            state = new_state(draft, new_id(), change.at)
            known[key] = state.id
        elif known[key] in undone:
            undone.remove(known[key])
            state, is_new = replace(states[known[key]], status=draft.status), True
        elif _repeats_recall(states[known[key]], draft.origin):
            state = states[known[key]]
        else:
            state = packages.widened(belief.repeated(states[known[key]], draft.origin), draft.attributes)
        if state != states.get(state.id):
            changed[state.id] = states[state.id] = state
        if not is_new and draft.origin.said_at > retold.get(state.id, state.last_said_at):
            retold[state.id] = draft.origin.said_at
        results.append(Stored(state.id, is_new, change.version))
    rows = change.put(*changed.values())
    if retold:
        usage.note_repeated(retold)
    if retold and not imported:
        only_recalled = {
            each for each in retold if any(_repeats_recall(states[each], draft.origin) for draft in drafts)
        }
        placing.said_again([states[each] for each in retold], folder, only_recalled=only_recalled)
    new = [states[stored.id] for stored in results if stored.is_new]
    lasting = [state for state in new if state.type != MemoryType.EPISODE]
    placing.place_new(lasting, folder)
    if not as_is:
        consolidation.enqueue_new(state.id for state in lasting)
    if isinstance(embedded, Future):
        embedded = embedded.result()
    if embedded:
        _keep_vectors(embedded, [rows[stored.id] if stored.is_new else None for stored in results])
    return results


def _repeats_recall(state: MemoryState, origin: Origin) -> bool:
    """Say whether an agent is only repeating what Helix showed it.

    That does not confirm the memory, unless the agent names another source.
    """
    return origin.source == origin.agent != OWNER and usage.was_shown(origin.agent, state.id)


def _keep_vectors(embedded: Embedded, rows: Sequence[int | None]) -> None:
    by_row = {row: vectors.quantise(lines) for row, lines in zip(rows, embedded.vectors, strict=True) if row}
    with damage.watching(damage.Part.VECTORS):
        vectors.store(embedded.space, by_row)


def _exact_duplicates(drafts: Sequence[Draft], *, imported: bool, follow_folds: bool) -> dict[tuple[int, str], str]:
    same = fetch_among(Memory, "row", "fingerprint", {fingerprint(draft.content) for draft in drafts})
    known: dict[tuple[int, str], str] = {}
    agents = {draft.origin.agent for draft in drafts} - {OWNER}
    dates = {
        (draft.scope.pk, normal_form(draft.content)): draft.origin.said_at
        for draft in drafts
        if draft.has_own_date and draft.status == Status.ACTIVE
    }
    for found in sorted(memories_at([row for (row,) in same]), key=lambda memory: memory.row):
        # A note must outlive a file that says the same. An agent that repeats a passage it was shown says nothing new.
        if found.path and not imported and not any(usage.was_shown(agent, found.id) for agent in agents):
            continue
        survivor = survivor_of(found.id) if found.folded_into and follow_folds else None
        memory = survivor or found
        key = found.scope_id, normal_form(found.content)
        if memory.status == Status.ACTIVE and memory.scope_id == found.scope_id:
            known[key] = memory.id
        elif imported and not _was_said_again(memory, dates.get(key)):
            known.setdefault(key, memory.id)
    return known


def _was_said_again(retired: Memory, said_at: datetime | None) -> bool:
    """Say whether a superseded memory was stated again afterwards, as when a value changes back."""
    return bool(retired.status == Status.SUPERSEDED and said_at and retired.valid_to and said_at > retired.valid_to)


def new_state(draft: Draft, memory_id: str, at: datetime) -> MemoryState:
    state = MemoryState(
        id=memory_id,
        content=draft.content,
        type=draft.type,
        scope=draft.scope.uid,
        origins=(draft.origin,),
        valid_from=draft.origin.said_at,
        recorded_at=at,
        confidence=belief.first_confidence(draft.origin),
        importance=belief.IMPORTANCE[draft.type],
        attributes=dict(draft.attributes),
    )
    return state if draft.status == Status.ACTIVE else replace(state, status=draft.status, valid_to=at)
