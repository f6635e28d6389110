"""Makes a restore outlast the next sync.

The channel still holds the revisions that followed the restored ones, and they would win again. So they are taken over
from the store that was replaced, and the restored states are written on top of them.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from memory.core.caller import OWNER
from memory.core.vocabulary import Status
from memory.db.backend import backend
from memory.history import scopes, timeline
from memory.history.commits import Change, commit
from memory.history.own_changes import without_own
from memory.history.state import MemoryState
from memory.history.verify import RESTORE
from memory.models import Revision
from memory.replication.merging import Merge
from memory.replication.union import Union, unite, unite_scopes
from strands.backup_reader import BackupReader, reading
from strands.merge import finish_purges
from strands.models import PurgedScope
from strands.sync.sharing import audiences


def outlast_sync(replaced: Path) -> None:
    """Write the restored states again, after the revisions that only the replaced store has."""
    if backend.is_team:  # Its strand is not in the home's file.
        return
    with reading(replaced) as earlier:
        if not earlier.has_synced():
            return
        with commit(actor=OWNER, action=RESTORE) as change:
            own = earlier.own_revisions()
            merger = _take_scopes(change, earlier, own)
            reach = audiences(timeline.scopes_at(merger.scope_union.after.keys()))
            purged = earlier.subjects(Revision.Kind.TOMBSTONE.value)
            for ids in timeline.batches(sorted({*earlier.ahead_of_store(), *purged})):
                unions = unite(earlier.histories(ids))
                merger.take(unions, {})
                states = [(_restored(union, own, reach), union.merged.memory) for union in unions]
                change.put(*(restored for restored, now in states if restored and restored != now))
            PurgedScope.objects.bulk_create(earlier.purged_scopes(), ignore_conflicts=True)
    finish_purges(merger.purged)


def _take_scopes(change: Change, earlier: BackupReader, own: Collection[str]) -> Merge:
    unions = unite(earlier.histories(earlier.subjects(Revision.Kind.SCOPE.value)))
    merger = Merge(change, unite_scopes(unions, may_join=False))
    restored = [
        state
        for union in unions
        if (state := union.ours.scope) and state != union.merged.scope and any(each.id in own for each in union.new)
    ]
    for state in restored:
        change.log_scope(state)
    scopes.reproject([], renamed=[state.uid for state in restored])
    return merger


def _restored(union: Union, own: Collection[str], reach: Mapping[str, set[str]]) -> MemoryState | None:
    """Return a memory without this home's later changes, and not forgotten. What others wrote in it stays."""
    then, now = union.ours.memory, union.merged.memory
    if then is None or now is None or union.merged.is_withheld:
        return None
    history = [(False, each) for each in union.ours.revisions.values()]
    state = without_own(now, [*history, *((each.id in own, each) for each in [*union.new, *union.stand_ins])])
    if state.status == Status.FORGOTTEN:
        state = replace(state, status=then.status, valid_to=then.valid_to, folded_into=then.folded_into)
    return state if reach[state.scope] <= reach[now.scope] else replace(state, scope=now.scope)
