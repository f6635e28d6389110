"""Lists what differs between two states of the strand, as each memory's before and after."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Literal

from memory.core.vocabulary import MemoryType, Relation, Status
from memory.db.bulk import among
from memory.history import timeline
from memory.history.commits import current_version
from memory.history.projection import follow_merges
from memory.history.state import MemoryState, ScopeState
from memory.models import Edge, Memory, Scope

SHOWN, MAX_SHOWN = 200, 100_000
TARGET_CHARS = 120

Kind = Literal["added", "edited", "changed", "restored", "superseded", "archived", "forgotten", "removed", "purged"]
_RETIRED: dict[Status, Kind] = {
    Status.SUPERSEDED: "superseded",
    Status.ARCHIVED: "archived",
    Status.FORGOTTEN: "forgotten",
}
_LISTED_FIRST = ("purged", "removed")


@dataclass(frozen=True)
class Side:
    content: str
    type: MemoryType
    scope: str
    status: Status
    pinned: bool
    confidence: float
    importance: float
    sources: int


@dataclass
class LinkDifference:
    relation: str
    target: str
    is_added: bool
    text: str  # The start of the other memory's text, if the store has it.


@dataclass
class Difference:
    id: str
    kind: Kind
    before: Side | None
    after: Side | None
    fields: list[str]
    replaced_by: str  # The text that took a superseded memory's place.
    links: list[LinkDifference]


@dataclass(frozen=True)
class ScopeDifference:
    before: str | None
    after: str
    merged_into: str
    is_split_off: bool = False  # It is no longer merged.
    is_deleted: bool = False
    is_brought_back: bool = False  # It is no longer deleted.
    is_removed: bool = False  # The store that takes this one's place never had it.
    repositories_added: list[str] = field(default_factory=list)
    repositories_removed: list[str] = field(default_factory=list)


@dataclass
class Diff:
    """Holds a comparison. `counts` and `total` cover everything; `changes` has the first few, with losses first."""

    total: int
    counts: dict[str, int]
    changes: list[Difference]
    scopes: list[ScopeDifference]


class DiffBuilder:
    """Collects differences. `names` and `names_before` say under which name each scope's memories are found."""

    def __init__(
        self,
        names: Mapping[str, str] | None = None,
        *,
        names_before: Mapping[str, str] | None = None,
        limit: int = SHOWN,
    ) -> None:
        self.diff, self.limit = Diff(0, {}, [], []), min(max(limit, 0), MAX_SHOWN)
        self.names = scope_names() if names is None else names
        self.names_before = names_before or self.names
        self._successors: dict[str, str] = {}
        self._losses: list[Difference] = []

    def add(self, before: MemoryState | None, after: MemoryState | None) -> None:
        if after and before != after and len(self._successors) < 10 * self.limit:
            replaced = [link.target for link in after.links if link.relation == Relation.SUPERSEDES]
            self._successors.update(dict.fromkeys(replaced, after.content))
        if (state := after or before) and (before != after or self._follows_its_scope(state)):
            self._count(state.id, _kind(before, after), before, after)

    def add_purged(self, memory_id: str, before: MemoryState | None = None) -> None:
        self._count(memory_id, "purged", before, None)

    def add_scope(self, before: ScopeState | None, after: ScopeState) -> None:
        joined = "" if after.is_deleted else self.names.get(after.merged_into, "")
        if before is None:
            self.diff.scopes.append(ScopeDifference(None, after.name, joined, is_deleted=after.is_deleted))
            return
        added = sorted({*after.repositories} - {*before.repositories})
        removed = sorted({*before.repositories} - {*after.repositories})
        if added or removed or (before.name, before.merged_into) != (after.name, after.merged_into):
            change = ScopeDifference(
                before.name,
                after.name,
                joined,
                is_split_off=bool(before.merged_into) and not (before.is_deleted or after.merged_into),
                is_deleted=after.is_deleted and not before.is_deleted,
                is_brought_back=before.is_deleted and not after.merged_into,
                repositories_added=added,
                repositories_removed=removed,
            )
            self.diff.scopes.append(change)

    def add_removed_scope(self, name: str) -> None:
        self.diff.scopes.append(ScopeDifference(name, name, "", is_removed=True))

    def finish(self) -> Diff:
        changes = [*self._losses, *self.diff.changes][: self.limit]
        retired = {change.id: change for change in changes if change.kind == "superseded"}
        edges = Edge.objects.filter(target__in=among(retired), relation=Relation.SUPERSEDES)
        successors = {**dict(edges.values_list("target", "memory__content")), **self._successors}
        for change in retired.values():
            change.replaced_by = successors.get(change.id, "")
        links = [link for change in changes for link in change.links]
        texts = dict(Memory.objects.filter(id__in=among(link.target for link in links)).values_list("id", "content"))
        for link in links:
            link.text = texts.get(link.target, "")[:TARGET_CHARS]
        return replace(self.diff, changes=changes)

    def _count(self, memory_id: str, kind: Kind, before: MemoryState | None, after: MemoryState | None) -> None:
        diff = self.diff
        diff.total += 1
        diff.counts[kind] = diff.counts.get(kind, 0) + 1
        listed = self._losses if kind in _LISTED_FIRST else diff.changes
        if len(listed) < self.limit:
            listed.append(self._difference(memory_id, kind, before, after))

    def _difference(
        self, memory_id: str, kind: Kind, before: MemoryState | None, after: MemoryState | None
    ) -> Difference:
        sides = _side(before, self.names_before), _side(after, self.names)
        if before is None or after is None:
            return Difference(memory_id, kind, *sides, [], "", [])
        changed = [each.name for each in fields(MemoryState) if getattr(before, each.name) != getattr(after, each.name)]
        return Difference(memory_id, kind, *sides, changed or ["scope"], "", _links(before, after))

    def _follows_its_scope(self, state: MemoryState) -> bool:
        """Say whether a memory moves, with no revision of its own, since its scope is merged or split off."""
        return self.names_before.get(state.scope) != self.names.get(state.scope)


def between(older: int, newer: int | None = None, *, limit: int = SHOWN) -> Diff:
    """Compare two versions, in either direction. Without `newer`, compare with the present."""
    newer = current_version() if newer is None else newer
    timeline.require_version(older)
    timeline.require_version(newer)
    after, through = sorted((older, newer))
    uids = timeline.touched(after=after, through=through, scopes=True)
    earlier, later = timeline.scopes_at(uids, older), timeline.scopes_at(uids, newer)
    builder = DiffBuilder(scope_names(later), names_before=scope_names(earlier), limit=limit)
    for uid, state in later.items():
        builder.add_scope(earlier.get(uid), state)
    for ids in timeline.batches(timeline.touched(after=after, through=through)):
        old, new = timeline.lineages(ids, at=older), timeline.lineages(ids, at=newer)
        for memory_id in ids:
            if new[memory_id].is_purged and old[memory_id].revisions and not old[memory_id].is_purged:
                builder.add_purged(memory_id)
            else:
                builder.add(old[memory_id].memory, new[memory_id].memory)
    return builder.finish()


def scope_names(states: Mapping[str, ScopeState] | None = None) -> dict[str, str]:
    """Map each scope's uid to the name under which its memories are found, were scopes merged as in `states`.

    A scope that the store has keeps its present name, so that a rename does not look like a move.
    """
    rows = list(Scope.objects.values_list("uid", "name", "merged_into"))
    states = states or {}
    names = {uid: state.name for uid, state in states.items()} | {uid: name for uid, name, _ in rows}
    merges = {uid: into for uid, _, into in rows} | {uid: state.merged_into for uid, state in states.items()}
    return {uid: names[kept] for uid, kept in follow_merges(merges).items()}


def _kind(before: MemoryState | None, after: MemoryState | None) -> Kind:
    if after is None:
        return "removed"  # Seen backwards, or in a store that takes this one's place: it does not exist there.
    if after.status != (before.status if before else Status.ACTIVE):
        return _RETIRED.get(after.status, "restored")
    if before is None:
        return "added"
    return "edited" if before.content != after.content else "changed"


def _side(state: MemoryState | None, names: Mapping[str, str]) -> Side | None:
    if state is None:
        return None
    standing = state.status, state.pinned, state.confidence, state.importance
    return Side(state.content, state.type, names.get(state.scope, ""), *standing, len(state.origins))


def _links(before: MemoryState, after: MemoryState) -> list[LinkDifference]:
    old, new = ({(link.relation, link.target) for link in state.links} for state in (before, after))
    return [LinkDifference(relation, target, (relation, target) in new, "") for relation, target in sorted(old ^ new)]
