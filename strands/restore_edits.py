"""Makes a restore outlast the next sync.

The channel still holds the revisions that followed the restored ones, and they would win again. So they are taken over
from the store that was replaced, and the restored states are written on top of them.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from memory.core.caller import OWNER
from memory.core.vocabulary import Status
from memory.db.backend import backend
from memory.db.bulk import among
from memory.history import scopes, timeline
from memory.history.commits import Change, commit
from memory.history.hashing import RevisionRecord
from memory.history.own_changes import without_own
from memory.history.state import MemoryState
from memory.history.verify import RESTORE, SYNC
from memory.models import Revision
from memory.replication.merging import Merge
from memory.replication.union import Union, unite, unite_scopes
from strands import cipher, live
from strands.loading import Histories
from strands.merge import finish_purges
from strands.models import PurgedScope
from strands.sync.sharing import audiences

_HISTORIES = (
    f"SELECT {', '.join(f'revision.{name}' for name in timeline.RECORD_FIELDS)} FROM memory_revision revision"
    " WHERE subject IN (SELECT value FROM json_each(?)) ORDER BY row"
)


@dataclass(frozen=True)
class _Replaced:
    """Reads the backup of the store that a restore replaced."""

    connection: Any

    def has_synced(self) -> bool:
        return bool(self._rows("SELECT 1 FROM strands_channel UNION SELECT 1 FROM strands_departure"))

    def subjects(self, kind: str) -> list[str]:
        return [each for (each,) in self._rows("SELECT DISTINCT subject FROM memory_revision WHERE kind = ?", kind)]

    def ahead_of_store(self) -> set[str]:
        """Return the memories that both stores have, and of which this one has more revisions."""
        ahead = set()
        for batch in timeline.batches(self.connection.execute("SELECT id, subject FROM memory_revision")):
            subjects = among({subject for _, subject in batch})
            here = dict(Revision.objects.filter(subject__in=subjects).values_list("id", "subject"))
            ahead |= {subject for revision_id, subject in batch if revision_id not in here} & set(here.values())
        return ahead - set(self.subjects(Revision.Kind.SCOPE.value))

    def own_revisions(self) -> set[str]:
        sql = "SELECT id FROM memory_revision JOIN memory_commit ON version = commit_id WHERE action != ?"
        return {revision_id for (revision_id,) in self._rows(sql, SYNC)}

    def histories(self, subjects: list[str]) -> Histories:
        found = defaultdict(list)
        for values in self._rows(_HISTORIES, json.dumps(subjects)):
            raw = dict(zip(timeline.RECORD_FIELDS, values, strict=True))
            raw.update(parents=json.loads(raw["parents"]), at=datetime.fromisoformat(raw["at"]).replace(tzinfo=UTC))
            found[raw["subject"]].append(RevisionRecord(**raw))
        return found

    def purged_scopes(self) -> list[PurgedScope]:
        rows = self._rows("SELECT subject, scope FROM strands_burial")
        return [PurgedScope(subject=subject, scope=scope) for subject, scope in rows]

    def _rows(self, sql: str, *parameters: str) -> list[Any]:
        return list(self.connection.execute(sql, parameters))


def outlast_sync(replaced: Path) -> None:
    """Write the restored states again, after the revisions that only the replaced store has."""
    if backend.is_team:  # Its strand is not in the home's file.
        return
    with closing(cipher.connect(replaced, live.current().key)) as connection:
        if not (earlier := _Replaced(connection)).has_synced():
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


def _take_scopes(change: Change, earlier: _Replaced, own: Collection[str]) -> Merge:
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
