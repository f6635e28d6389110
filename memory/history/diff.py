"""Lists what differs between two states of the strand, as each memory's before and after."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Literal

from memory.core.vocabulary import MemoryType, Relation, Status
from memory.history import timeline
from memory.history.commits import current_version
from memory.history.projection import survivors
from memory.history.state import MemoryState, ScopeState
from memory.models import Edge, Scope

SHOWN = 200

Kind = Literal["added", "edited", "changed", "restored", "superseded", "archived", "forgotten", "removed", "purged"]
_RETIRED: dict[Status, Kind] = {
    Status.SUPERSEDED: "superseded",
    Status.ARCHIVED: "archived",
    Status.FORGOTTEN: "forgotten",
}


@dataclass(frozen=True)
class Side:
    content: str
    type: MemoryType
    scope: str
    status: Status
    pinned: bool


@dataclass
class Difference:
    id: str
    kind: Kind
    before: Side | None
    after: Side | None
    fields: list[str]
    replaced_by: str  # The text that took a superseded memory's place.


@dataclass(frozen=True)
class ScopeDifference:
    before: str | None
    after: str
    merged_into: str


@dataclass
class Diff:
    """Holds a comparison. `counts` and `total` cover everything; `changes` has the first few, with purges first."""

    total: int
    counts: dict[str, int]
    changes: list[Difference]
    scopes: list[ScopeDifference]


class DiffBuilder:
    def __init__(self, names: Mapping[str, str] | None = None, *, limit: int = SHOWN) -> None:
        self.diff, self.limit = Diff(0, {}, [], []), limit
        self.names = scope_names() if names is None else names
        self._successors: dict[str, str] = {}

    def add(self, before: MemoryState | None, after: MemoryState | None) -> None:
        if after and before != after and len(self._successors) < 10 * self.limit:
            replaced = [link.target for link in after.links if link.relation == Relation.SUPERSEDES]
            self._successors.update(dict.fromkeys(replaced, after.content))
        if before != after and (state := after or before):
            self._count(state.id, _kind(before, after), before, after)

    def add_purged(self, memory_id: str, before: MemoryState | None = None) -> None:
        self._count(memory_id, "purged", before, None)

    def add_scope(self, before: ScopeState | None, after: ScopeState) -> None:
        if before is None or (before.name, before.merged_into) != (after.name, after.merged_into):
            joined = self.names.get(after.merged_into, "")
            self.diff.scopes.append(ScopeDifference(before.name if before else None, after.name, joined))

    def finish(self) -> Diff:
        retired = {change.id: change for change in self.diff.changes if change.kind == "superseded"}
        edges = Edge.objects.filter(target__in=retired, relation=Relation.SUPERSEDES)
        successors = {**dict(edges.values_list("target", "memory__content")), **self._successors}
        for change in retired.values():
            change.replaced_by = successors.get(change.id, "")
        return self.diff

    def _count(self, memory_id: str, kind: Kind, before: MemoryState | None, after: MemoryState | None) -> None:
        diff = self.diff
        diff.total += 1
        diff.counts[kind] = diff.counts.get(kind, 0) + 1
        if len(diff.changes) < self.limit or kind == "purged":
            change = Difference(memory_id, kind, self._side(before), self._side(after), _fields(before, after), "")
            diff.changes.insert(0 if kind == "purged" else len(diff.changes), change)
            del diff.changes[self.limit :]

    def _side(self, state: MemoryState | None) -> Side | None:
        if state is None:
            return None
        return Side(state.content, state.type, self.names.get(state.scope, ""), state.status, state.pinned)


def between(older: int, newer: int | None = None, *, limit: int = SHOWN) -> Diff:
    """Compare two versions, in either direction. Without `newer`, compare with the present."""
    newer = current_version() if newer is None else newer
    timeline.require_version(older)
    timeline.require_version(newer)
    after, through = sorted((older, newer))
    builder = DiffBuilder(limit=limit)
    uids = timeline.touched(after=after, through=through, scopes=True)
    earlier = timeline.scopes_at(uids, older)
    for uid, state in timeline.scopes_at(uids, newer).items():
        builder.add_scope(earlier.get(uid), state)
    for ids in timeline.batches(timeline.touched(after=after, through=through)):
        old, new = timeline.lineages(ids, at=older), timeline.lineages(ids, at=newer)
        for memory_id in ids:
            if new[memory_id].is_purged and old[memory_id].revisions and not old[memory_id].is_purged:
                builder.add_purged(memory_id)
            else:
                builder.add(old[memory_id].memory, new[memory_id].memory)
    return builder.finish()


def scope_names() -> dict[str, str]:
    """Map each scope's uid to the name under which its memories are found."""
    names = dict(Scope.objects.values_list("uid", "name"))
    return {uid: names[kept] for uid, kept in survivors().items()}


def _kind(before: MemoryState | None, after: MemoryState | None) -> Kind:
    if after is None:
        return "removed"  # Seen backwards: it did not exist yet.
    if after.status != (before.status if before else Status.ACTIVE):
        return _RETIRED.get(after.status, "restored")
    if before is None:
        return "added"
    return "edited" if before.content != after.content else "changed"


def _fields(before: MemoryState | None, after: MemoryState | None) -> list[str]:
    names = [each.name for each in fields(MemoryState)] if before and after else []
    return [name for name in names if getattr(before, name) != getattr(after, name)]
