"""Merges the revisions of one memory or scope into the state that every replica agrees on."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from memory.core.vocabulary import Status
from memory.history import link_changes, three_way
from memory.history.hashing import STAND_IN, RevisionRecord
from memory.history.projection import Head
from memory.history.state import MemoryState, ScopeState, State
from memory.models import Revision

# Merges that cross have several bases, which are merged in turn. Deeper than this, they go without one.
MAX_BASE_DEPTH = 8
TOMBSTONE = Revision.Kind.TOMBSTONE.value


class Lineage:
    """Holds the revisions of one memory or scope.

    A revision without a payload was purged, or withheld by whoever sent it. It still orders the others.
    """

    def __init__(self, revisions: Iterable[RevisionRecord], parsed: Mapping[str, State] | None = None) -> None:
        self.revisions = {revision.id: revision for revision in revisions}
        self._parsed: dict[str, Any] = dict(parsed or {})
        self._states: dict[tuple[str, ...], Any] = {}

    @property
    def is_purged(self) -> bool:
        return any(revision.kind == TOMBSTONE for revision in self.revisions.values())

    @cached_property
    def heads(self) -> list[str]:
        parents = {parent for revision in self.revisions.values() for parent in revision.parents}
        return sorted(self.revisions.keys() - parents)

    @cached_property
    def memory(self) -> MemoryState | None:
        """Return the memory's merged state, or None if it was purged or never existed.

        One whose latest state is withheld has left the scopes that we see, so here it counts as forgotten.
        """
        if not self.revisions or self.is_purged:
            return None
        if len(self.heads) == 1 and self.revisions[self.heads[0]].payload:  # Nearly every memory.
            only: MemoryState = self.state(self.heads[0])
            return only
        state: MemoryState | None = self._merged(self._readable(self._deciding))
        return replace(state, status=Status.FORGOTTEN) if state and self.is_withheld else state

    @property
    def scope(self) -> ScopeState | None:
        state: ScopeState | None = self._merged(self._readable(self._deciding))
        return state

    @property
    def is_withheld(self) -> bool:
        return not all(self.revisions[head].payload for head in self._deciding)

    def head(self) -> Head | None:
        state = self.memory
        return Head(state, self.heads, max(self.revisions[head].at for head in self.heads)) if state else None

    def state(self, revision_id: str) -> Any:
        return self._merged((revision_id,))

    def readable_states(self) -> list[tuple[RevisionRecord, MemoryState]]:
        """Return each payload as it is written. One that changes many links has only those that it adds."""
        return [each for revision_id in self.revisions if (each := self._written(revision_id))]

    def link_chain(self, revision_id: str) -> list[str]:
        return link_changes.chain(revision_id, self._written)

    def branches(self) -> list[tuple[MemoryState | None, MemoryState]]:
        """Return each concurrent state as a pair: the base that it shares with the others, and the state itself."""
        heads = self._deciding
        if len(heads) < 2 or self.is_withheld:
            return []
        return [(self._base([head], set(heads) - {head}, 0), self.state(head)) for head in heads]

    @cached_property
    def _deciding(self) -> list[str]:
        """Return the heads, less any stand-in for a revision that has since been followed by another."""
        stand_ins = [head for head in self.heads if self.revisions[head].device == STAND_IN]
        if len(self.heads) == 1 or not stand_ins:
            return self.heads
        followed = {parent for each in self.revisions.values() if each.device != STAND_IN for parent in each.parents}
        return [head for head in self.heads if head not in stand_ins or followed.isdisjoint(self._parents(head))]

    def _readable(self, ids: Collection[str]) -> tuple[str, ...]:
        """Return the latest revisions with a payload at or before these, in the order in which they win a tie."""
        if not all(self.revisions[each].payload for each in ids):
            ids = self._latest({each for each in self.ancestry(ids) if self.revisions[each].payload})
        # By device, so that the same side keeps winning while both go on editing.
        return tuple(sorted(ids, key=lambda each: (self.revisions[each].device, each)))

    def _merged(self, ids: tuple[str, ...], depth: int = 0) -> Any:
        if not ids or depth > MAX_BASE_DEPTH:
            return None
        key = ids if len(ids) == 1 else (*ids, str(depth))
        if key in self._states:
            return self._states[key]
        is_scope = self.revisions[ids[0]].kind == Revision.Kind.SCOPE
        if len(ids) == 1:
            state = self._parse(ids[0])
            if not is_scope and state.removed_links is not None:
                state = link_changes.applied([self._parse(each) for each in self.link_chain(ids[0])])
        else:
            merge: Any = three_way.merge_scopes if is_scope else three_way.merge_memories
            state = self.state(ids[0])
            for position, other in enumerate(ids[1:], start=1):
                state = merge(self._base(ids[:position], [other], depth), state, self.state(other))
        self._states[key] = state
        return state

    def _written(self, revision_id: str) -> tuple[RevisionRecord, MemoryState] | None:
        revision = self.revisions.get(revision_id)
        return (revision, self._parse(revision_id)) if revision and revision.payload else None

    def _parse(self, revision_id: str) -> Any:
        if revision_id not in self._parsed:
            revision = self.revisions[revision_id]
            kind = ScopeState if revision.kind == Revision.Kind.SCOPE else MemoryState
            self._parsed[revision_id] = kind.from_payload(revision.payload)
        return self._parsed[revision_id]

    def _base(self, ours: Iterable[str], theirs: Iterable[str], depth: int) -> Any:
        shared = self._latest(self.ancestry(ours) & self.ancestry(theirs))
        return self._merged(self._readable(shared), depth + 1)

    def _latest(self, ids: set[str]) -> set[str]:
        return ids - self.ancestry(parent for each in ids for parent in self._parents(each))

    def ancestry(self, ids: Iterable[str]) -> set[str]:
        """Return these revisions and all their ancestors."""
        found, waiting = set(), list(ids)
        while waiting:
            if (each := waiting.pop()) not in found:
                found.add(each)
                waiting += self._parents(each)
        return found

    def _parents(self, revision_id: str) -> list[str]:
        return [parent for parent in self.revisions[revision_id].parents if parent in self.revisions]
