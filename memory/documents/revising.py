"""Writes what a file's change means for its references: new, back again, moved or gone."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from pathlib import Path

from memory.core import identity
from memory.core.caller import HELIX, Caller
from memory.core.vocabulary import MemoryType, Relation, Status
from memory.db.bulk import among
from memory.documents.curated import NO_LONGER_SAID, awaiting_review, purged_among
from memory.documents.dating import written_at
from memory.documents.passages import Passage
from memory.history import timeline, undo
from memory.history.commits import Change
from memory.history.projection import states_of
from memory.history.references import Reference, as_note, as_reference, reference_of
from memory.history.state import Link, MemoryState, Origin
from memory.learning import belief, contradictions, drafts
from memory.models import Edge, Memory, Outdated, Scope


@dataclass
class Reviser:
    caller: Caller
    scope: Scope
    in_checkout: bool
    is_asked: bool  # The user ran the import, which also brings back what an undo or a rollback took away.
    is_trunk: bool
    held_elsewhere: Collection[str]  # The ids that another branch or checkout has too.
    as_is: bool = False
    _written_at: Callable[[Path], datetime] = field(default_factory=lambda: cache(written_at))

    def store(self, change: Change | None, passages: Sequence[Passage], ids: Sequence[str], at: datetime) -> list[bool]:
        """Return for each passage whether it is new or back again. Without a `change`, nothing is written."""
        before = states_of(ids)
        purged = purged_among(set(ids) - before.keys())
        undone = undo.forgotten_by_going_back(before.values()) if self.is_asked else set()
        marks = awaiting_review(self.scope).filter(memory__id__in=among(ids))
        said_again = set(marks.values_list("memory__id", flat=True))
        after: dict[str, MemoryState] = {}
        added = []
        for memory_id, passage in zip(ids, passages, strict=True):
            if memory_id in after or memory_id in purged:
                added.append(False)
            elif old := before.get(memory_id):
                old = as_reference(old, self._reference(passage)) if memory_id in said_again else old
                after[memory_id] = self._refreshed(old, passage, at, was_undone=memory_id in undone)
                added.append(old.status != after[memory_id].status and old.status != Status.ACTIVE)
            else:
                after[memory_id] = self._created(memory_id, passage, at)
                added.append(True)
        if change:
            marks.delete()
            change.put(*(state for state in after.values() if state != before.get(state.id)))
            if not self.as_is:
                contradictions.check_soon(self.scope, [each for each, new in zip(ids, added, strict=True) if new])
        return added

    def link(self, change: Change, links: Iterable[tuple[str, str, str]]) -> None:
        """Take each link's start, relation and end."""
        for start, relation, end in links:
            states = states_of([start, end])
            if len(states) == 2 and not states[start].has_link(relation, end):
                change.put(states[start].linked(Link(relation, end, self.caller.agent, change.at)))

    def _created(self, memory_id: str, passage: Passage, at: datetime) -> MemoryState:
        fact, file = passage.fact, passage.file.part.file
        said_at = min(fact.said_at or (self._written_at(file.path) if file.path else at), at)
        origin = Origin.of(self.caller, fact.source, said_at, passage.file.source.format, by_user=fact.by_user)
        status = Status.SUPERSEDED if fact.superseded else Status.ACTIVE
        draft = drafts.Draft(fact.content, fact.type or MemoryType.FACT, self.scope, origin, fact.attributes, status)
        return as_reference(drafts.new_state(draft, memory_id, at), self._reference(passage))

    def _refreshed(self, state: MemoryState, passage: Passage, at: datetime, *, was_undone: bool) -> MemoryState:
        if (known := reference_of(state)) is None:
            return state  # The user has made it a note.
        fact = passage.fact
        if state.status == Status.ARCHIVED or was_undone or (not fact.superseded and _was_misjudged(state)):
            state = replace(state, status=Status.ACTIVE, valid_to=None, folded_into="")
        if fact.superseded and state.status == Status.ACTIVE:
            state = replace(state, status=Status.SUPERSEDED, valid_to=at)
        # Two branches that spell it differently would otherwise take turns at rewriting it.
        if known.digest and not self.is_trunk and state.id in self.held_elsewhere:
            return state
        first, *later = state.origins
        content = state.content if _is_edited(state) else fact.content
        state = replace(state, content=content, origins=(replace(first, source=fact.source), *later))
        wanted = self._reference(passage)
        return state if known == replace(wanted, target=known.target) else as_reference(state, wanted)

    def _reference(self, passage: Passage) -> Reference:
        return Reference(passage.file.path, passage.fact.heading, passage.digest, self.in_checkout, passage.file.target)


def retire(change: Change, ids: Iterable[str]) -> dict[str, str]:
    """Archive the passages that no file holds any more, and return their texts by id.

    One that the user pinned or edited becomes a note, and waits for review.
    """
    retired: dict[str, str] = {}
    for batch in timeline.batches(ids):
        active = [state for state in states_of(batch).values() if state.status == Status.ACTIVE]
        paths = {state.id: reference.path for state in active if (reference := reference_of(state))}
        kept = [state for state in active if state.id in paths and (state.pinned or _is_edited(state))]
        gone = [state for state in active if state.id in paths and state not in kept]
        rows = change.put(*map(as_note, kept), *(replace(state, status=Status.ARCHIVED) for state in gone))
        _mark({rows[state.id]: paths[state.id] + NO_LONGER_SAID for state in kept}, change.at)
        retired |= {state.id: state.content for state in gone}
    return retired


def _mark(reasons: Mapping[int, str], at: datetime) -> None:
    for row, reason in reasons.items():
        values = {"reason": reason, "since": at}
        Outdated.objects.update_or_create(memory_id=row, member=identity.own().device, defaults=values)


def _is_edited(state: MemoryState) -> bool:
    return any(origin.extractor == belief.EDIT for origin in state.origins)


def _was_misjudged(state: MemoryState) -> bool:
    """Say whether the first release folded this passage into another passage, or superseded it by one."""
    if state.status != Status.SUPERSEDED:
        return False
    if state.folded_into:
        return Memory.objects.filter(id=state.folded_into, path__gt="").exists()
    return Edge.objects.filter(target=state.id, relation=Relation.SUPERSEDES, agent=HELIX, memory__path__gt="").exists()
