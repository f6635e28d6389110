"""Copies what can be read of a damaged store into a new file, while no daemon runs.

SQLite can neither drop nor rewrite a table with an unreadable page. The search indexes are left behind, and
`memory.diagnostics.repair` fills the gaps in the history and the memories from each other afterwards.
"""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from helix_sdk.home import Home
from memory.core.errors import Unavailable, is_damage
from strands import backups, cipher, write_log

BATCH = 500
_LAST_ROW = 2**63 - 1
_KEYWORDS = "memory_keywords"
_INDEXES = ("memory_indexstate", "memory_indexentry", "memory_vector", "memory_unembedded")
_REPAIRED_LATER = (
    "memory_commit",
    "memory_revision",
    "memory_scope",
    "memory_memory",
    "memory_provenance",
    "memory_edge",
)
# Rows that never change, and so are as good in a backup. A token or a setting from one might have been withdrawn.
_LASTING = ("django_migrations", "memory_strand", "strands_identity")
_VERSION_COLUMNS = {"memory_commit": "version", "memory_revision": "commit_id"}


@dataclass(frozen=True)
class Salvaged:
    kept_as: str
    incomplete: list[str]  # Tables that lost rows which nothing else holds.


def salvage(home: Home, key: bytes) -> Salvaged:
    with ExitStack() as stack:
        stack.enter_context(backups.disk_faults("The store could not be repaired."))
        draft, source = stack.enter_context(backups.draft_beside(home.store)), home.store
        if write_log.hides_commits(source):
            source = shutil.copyfile(home.store, draft.with_name(f"{draft.name}.source"))
            write_log.write_repaired(home.store, source)
        with closing(_Reader(source, key)) as reader, closing(cipher.connect(draft, key)) as target:
            _copy(reader, target)
            refilled = _refill(home, key, target, reader.incomplete)
            _drop_orphans(target)
            target.commit()
        incomplete = sorted(reader.incomplete - {*_REPAIRED_LATER, *refilled})
        if "django_migrations" in incomplete:
            raise _beyond_repair()
        return Salvaged(backups.replace_store(home, draft).name, incomplete)


class _Reader:
    def __init__(self, path: Path, key: bytes) -> None:
        self._path, self._key = path, key
        self._connection = cipher.connect(path, key)
        self.incomplete: set[str] = set()

    def close(self) -> None:
        self._connection.close()

    def read(self, sql: str, *parameters: object) -> list[tuple[Any, ...]] | None:
        """Run a query, and return None if a damaged page is in the way."""
        try:
            return list(self._connection.execute(sql, parameters))
        except cipher.ERRORS as error:
            if not is_damage(error) and getattr(error, "sqlite_errorname", "") != "SQLITE_IOERR_READ":
                raise
        self.close()  # It may fail on good pages too from here on.
        self._connection = cipher.connect(self._path, self._key)
        return None

    def rows(self, table: str) -> Iterator[tuple[Any, ...]]:
        """Yield a table's readable rows, rowid first.

        Past damage it probes ever further on, then reads back from where it lands.
        """
        select = f'SELECT rowid, * FROM "{table}"'
        after = skipped = 0
        limit = BATCH
        while after + skipped < _LAST_ROW:
            found = self.read(f"{select} WHERE rowid > ? ORDER BY rowid LIMIT ?", after + skipped, limit)
            if found is None and limit > 1:
                limit = 1
            elif found is None:
                self.incomplete.add(table)
                skipped += 1 + skipped // 8
            else:
                before = after + skipped + 1
                backwards = f"{select} WHERE rowid > ? AND rowid < ? ORDER BY rowid DESC LIMIT 1"
                while skipped and (earlier := self.read(backwards, after, before)):
                    yield from earlier
                    before = min(before - 1, earlier[0][0])
                if not found:
                    return
                yield from found
                after, skipped, limit = max(after + 1, found[-1][0]), 0, min(2 * limit, BATCH)


def _copy(reader: _Reader, target: Any) -> None:
    schema = reader.read("SELECT type, tbl_name, sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY type DESC")
    if not schema:
        raise _beyond_repair()
    target.execute("PRAGMA auto_vacuum = INCREMENTAL")
    target.execute("BEGIN")
    own = [(kind, table, sql) for kind, table, sql in schema if not table.startswith((_KEYWORDS, "sqlite_"))]
    for _, _, sql in own:
        target.execute(sql)
    for kind, table, _ in own:
        if kind == "table" and table not in _INDEXES:
            _insert(target, table, (row[1:] for row in reader.rows(table)))


def _refill(home: Home, key: bytes, target: Any, incomplete: set[str]) -> list[str]:
    """Take lost rows from the newest backup of this same history and schema, and return the tables so filled."""
    wanted = [table for table in (*_LASTING, *_VERSION_COLUMNS) if table in incomplete]
    for backup in backups.listed(home) if wanted else []:
        if backup.reason == backups.DAMAGED or not backups.is_sound(home.backups / backup.name, key):
            continue
        with closing(cipher.connect(home.backups / backup.name, key)) as copy:
            if _columns(copy, wanted) == _columns(target, wanted) and (shared := _last_shared(copy, target)):
                for table in wanted:
                    early = f"WHERE {_VERSION_COLUMNS[table]} <= {shared}" if table in _VERSION_COLUMNS else ""
                    _insert(target, table, copy.execute(f"SELECT * FROM {table} {early}"))
                return wanted
    return []


def _last_shared(copy: Any, target: Any) -> int | None:
    """Find the last version that a backup shares with the store, which may since have been restored or replaced."""
    for version, chained in copy.execute("SELECT version, hash FROM memory_commit ORDER BY version DESC"):
        if target.execute("SELECT 1 FROM memory_commit WHERE version = ? AND hash = ?", [version, chained]).fetchone():
            return int(version)
    return None


def _drop_orphans(target: Any) -> None:
    """Delete rows whose parent is lost. Revisions stay, since they are the truth; their versions are logged again."""
    while orphans := [row[:2] for row in target.execute("PRAGMA foreign_key_check") if row[0] != "memory_revision"]:
        for table, row in orphans:
            target.execute(f'DELETE FROM "{table}" WHERE rowid = ?', [row])


def _insert(target: Any, table: str, rows: Iterator[tuple[Any, ...]]) -> None:
    marks = ",".join("?" * len(_columns(target, [table])))
    target.executemany(f'INSERT OR IGNORE INTO "{table}" VALUES ({marks})', rows)


def _columns(connection: Any, tables: list[str]) -> list[str]:
    return [column[1] for table in tables for column in connection.execute(f'PRAGMA table_info("{table}")')]


def _beyond_repair() -> Unavailable:
    return Unavailable(
        "The store's own list of tables cannot be read, or the key is another store's. Nothing was changed.",
        "Put back the matching key, or run `helix backups restore`.",
    )
