"""Takes another replica's revisions into the store as one version, or only says what that would change."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from memory.core.vocabulary import Relation, Status
from memory.db.bulk import among
from memory.history import projection, scopes, timeline
from memory.history.commits import Change
from memory.history.diff import SHOWN, DiffBuilder
from memory.history.folds import with_folded
from memory.history.hashing import RevisionRecord
from memory.history.state import MemoryState
from memory.index.analysis import Analysis
from memory.models import Revision
from memory.replication import conflicts
from memory.replication.admission import BadRevision
from memory.replication.union import ScopeUnion, Union


@dataclass
class Merge:
    """Runs a merge in order: scopes, memories batch by batch, `purge_duplicates`, then `finish`.

    Without a `change`, nothing is written.
    """

    change: Change | None
    scope_union: ScopeUnion
    is_logged: bool = False  # Whether the caller logs the new revisions itself, under their original versions.
    limit: int = SHOWN  # How many changes the diff lists.
    builder_class: type[DiffBuilder] = DiffBuilder
    purged: list[str] = field(default_factory=list)
    reworded: list[str] = field(default_factory=list)  # Active, with text that is new here.
    redacted: int = 0
    conflicts: int = 0
    _diverged: list[str] = field(default_factory=list)
    _replacing: set[str] = field(default_factory=set)
    _tombstoned: set[str] = field(default_factory=set)
    _folds: dict[str, str] = field(default_factory=dict)  # Each `folded_into` that changed.
    _new_duplicates: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        plan = self.scope_union
        self.builder = self.builder_class(plan.names(), limit=self.limit)
        for uid in dict.fromkeys([*(union.subject for union in plan.unions), *plan.joined]):
            before = plan.before.get(uid)
            if (before or not plan.after[uid].merged_into) and before != plan.after[uid]:
                self.builder.add_scope(before, plan.after[uid])
        if self.change and plan.unions:
            self._log(self.change, plan.unions)
            merged = {union.subject: union.merged.heads for union in plan.unions}
            for uid, state in plan.joined.items():
                self.change.log_scope(state, merged.get(uid))
            scopes.reproject(merged, renamed=plan.renamed)

    def take(self, unions: Sequence[Union], analyses: Mapping[str, Analysis]) -> dict[int, MemoryState]:
        """Merge one batch of memories, and return the state of each row that was written."""
        for union in unions:
            self._note(union)
        if self.change is None:
            return {}
        self._log(self.change, unions)
        if tombstoned := [union.subject for union in unions if union.merged.is_purged and union.ours.revisions]:
            projection.erase(tombstoned)
        heads = [head for union in unions if (head := union.merged.head())]
        rows = projection.project(heads, analyses)
        unrecorded = [union.merged.memory for union in unions if union.merged.memory and _is_unrecorded(union)]
        if unrecorded:
            self.change.put(*unrecorded)
        return {rows[head.state.id]: head.state for head in heads}

    def purge_duplicates(self, permitted: Callable[[list[str]], Collection[str]] = list) -> None:
        """Purge what one replica folded into a memory that another purged. `permitted` rules on those that we had."""
        tombstones = Revision.objects.filter(kind=Revision.Kind.TOMBSTONE, subject__in=among(self._folds.values()))
        tombstoned = self._tombstoned | set(tombstones.values_list("subject", flat=True))
        for batch in timeline.batches(sorted(set(with_folded(tombstoned, self._folds)) - tombstoned)):
            purged_ids = [memory_id for memory_id in batch if memory_id in self._new_duplicates]
            purged_ids += permitted([memory_id for memory_id in batch if memory_id not in self._new_duplicates])
            shown = {} if self.change else projection.states_of(purged_ids)
            for memory_id in purged_ids:
                self.builder.add_purged(memory_id, shown.get(memory_id))
            self.purged += purged_ids
            if self.change:
                self.change.purge(purged_ids)
        gone = set(self.purged)
        self._diverged = [memory_id for memory_id in self._diverged if memory_id not in gone]
        self._replacing -= gone

    def finish(self) -> None:
        if self.change:
            flagged = conflicts.flag(self.change, diverged=self._diverged, replacing=self._replacing)
            self.reworded = [memory_id for memory_id in self.reworded if memory_id not in flagged]
            self.conflicts = len(flagged)

    def _note(self, union: Union) -> None:
        if not union.scopes <= self.scope_union.after.keys():
            raise BadRevision("a memory's scope is missing")
        before, after = union.ours.memory, union.merged.memory
        if after is None:
            if union.merged.is_purged:
                self._tombstoned.add(union.subject)
            if before:
                self.purged.append(before.id)
                # Only a preview may still show the text.
                self.builder.add_purged(before.id, None if self.change else before)
            return
        self.builder.add(before, after)
        if after.folded_into != (before.folded_into if before else ""):
            self._folds[after.id] = after.folded_into
            if before is None:
                self._new_duplicates.add(after.id)
        if union.stand_ins:
            self.redacted += 1
        if after.status == Status.ACTIVE and (before is None or before.content != after.content):
            self.reworded.append(after.id)
        if after.links and _replaced(after) - _replaced(before):
            self._replacing.add(after.id)
        if len(union.merged.heads) > 1:
            self._diverged.append(after.id)
            if self.change is None and (rivals := conflicts.overruled(union.merged)):
                self.conflicts += 1 + len(rivals)

    def _log(self, change: Change, unions: Collection[Union]) -> None:
        new: list[RevisionRecord] = [] if self.is_logged else [each for union in unions for each in union.new]
        change.append(new + [each for union in unions for each in union.stand_ins])
        for revision in (each for union in unions for each in union.revealed):
            Revision.objects.filter(id=revision.id).update(salt=revision.salt, payload=revision.payload)


def _is_unrecorded(union: Union) -> bool:
    """Say whether a payload that was withheld until now changed the state, since every change needs a revision."""
    return not union.new and not union.merged.is_withheld and union.ours.memory != union.merged.memory


def _replaced(state: MemoryState | None) -> set[str]:
    return {link.target for link in state.links if link.relation == Relation.SUPERSEDES} if state else set()
