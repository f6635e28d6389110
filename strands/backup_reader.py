"""Reads the history in a backup, without restoring it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from memory.db.bulk import among
from memory.history import timeline
from memory.history.hashing import RevisionRecord
from memory.history.verify import SYNC
from memory.models import Revision
from strands import cipher, live
from strands.loading import Histories
from strands.models import PurgedScope

_HISTORIES = (
    f"SELECT {', '.join(f'revision.{name}' for name in timeline.RECORD_FIELDS)} FROM memory_revision revision"
    " WHERE subject IN (SELECT value FROM json_each(?)) ORDER BY row"
)


@dataclass(frozen=True)
class BackupReader:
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


@contextmanager
def reading(backup: Path) -> Iterator[BackupReader]:
    with closing(cipher.connect(backup, live.current().key)) as connection:
        yield BackupReader(connection)
