"""Previews what would change if other histories, a file's or a backup's, took the place of the store's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from memory.history import timeline
from memory.history.diff import Diff, DiffBuilder, scope_names
from memory.history.hashing import RevisionRecord
from memory.history.previews import store_fingerprint
from memory.history.projection import scope_state
from memory.models import Memory, Scope
from memory.replication.union import admitted

Histories = Mapping[str, Sequence[RevisionRecord]]


@dataclass(frozen=True)
class Replacement:
    diff: Diff
    fingerprint: str  # Passed as `previewed`, it refuses the replacement if anything was written since.
    syncs: bool  # If so, what other devices wrote or received outlasts the replacement.


def preview(scopes: Histories, memories: Iterable[Histories], *, limit: int, syncs: bool) -> Replacement:
    """Compare the store with these scopes and batches of memories. What the store has purged stays purged."""
    fingerprint = store_fingerprint()  # First, so that a write during the comparison makes it stale.
    ours = {scope.uid: scope_state(scope) for scope in Scope.objects.all()}
    theirs = {uid: state for uid, lineage in admitted(scopes).items() if (state := lineage.scope)}
    builder = DiffBuilder(scope_names(theirs), names_before=scope_names(), limit=limit)
    for uid, state in ours.items():
        if uid not in theirs and not state.merged_into:
            builder.add_removed_scope(state.name)
    for uid, state in theirs.items():
        builder.add_scope(ours.get(uid), state)
    only_here = dict.fromkeys(Memory.objects.order_by("-row").values_list("id", flat=True))
    for batch in memories:
        here = timeline.lineages(batch.keys())
        same = {
            subject for subject, history in batch.items() if _salts(history) == _salts(here[subject].revisions.values())
        }
        other = admitted({subject: history for subject, history in batch.items() if subject not in same})
        for subject, lineage in here.items():
            only_here.pop(subject, None)
            if not lineage.is_purged:
                builder.add(lineage.memory, other.get(subject, lineage).memory)
    for ids in timeline.batches(only_here):
        for lineage in timeline.lineages(ids).values():
            builder.add(lineage.memory, None)
    return Replacement(builder.finish(), fingerprint, syncs)


def _salts(history: Iterable[RevisionRecord]) -> dict[str, str]:
    """Identify a history, with which of its payloads are withheld."""
    return {revision.id: revision.salt for revision in history}
