"""Keeps a personal strand in one encrypted file, which only this daemon opens. `base.Backend` describes each method."""

import json
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext

from django.db import DEFAULT_DB_ALIAS, DatabaseError, models
from django.db.models.expressions import RawSQL

from memory.db.backends.base import Row
from memory.db.raw import fetch

BULK_CACHE_KIB = 96 * 1024

_DAMAGE_CODES = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_CONSTRAINT")
# A missing table, and a value that FTS5 or sqlite-vec cannot read, share SQLITE_ERROR with a mistake in our SQL.
_DAMAGE_MESSAGES = ("no such table", "vtable constructor failed", "invalid fts5 file format", "vector")


class SqliteBackend:
    is_team = False
    local = DEFAULT_DB_ALIAS

    def begin_write(self) -> None:
        pass

    def snapshot(self, pause_writers: AbstractContextManager[None]) -> AbstractContextManager[None]:
        return pause_writers

    def with_the_commit(self, write: Callable[[], object]) -> None:
        write()

    def try_lock(self, work: str) -> AbstractContextManager[bool]:
        return nullcontext(True)

    def claim_first(self, rows: models.QuerySet[Row]) -> AbstractContextManager[Row | None]:
        return nullcontext(rows.first())

    def in_lookup(self, values: Iterable[str]) -> RawSQL:
        # As one parameter, since the ORM takes longer over a long list than SQLite does.
        return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(values))])

    def in_condition(self, values: Iterable[object]) -> tuple[str, object]:
        return "IN (SELECT value FROM json_each(%s))", json.dumps(list(values))

    def is_index_damage(self, error: DatabaseError) -> bool:
        code = getattr(error.__cause__, "sqlite_errorname", "")
        if code == "SQLITE_ERROR":
            return any(words in str(error).lower() for words in _DAMAGE_MESSAGES)
        return code.startswith(_DAMAGE_CODES)

    def number_rows_after(self, model: type[models.Model], last: int) -> None:
        fetch("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        fetch("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, last])

    def bulk_settings(self) -> tuple[str, str]:
        # Ids are random, so with the usual cache each look-up would decrypt its pages again.
        [(usual,)] = fetch("PRAGMA cache_size")
        return f"PRAGMA cache_size = -{BULK_CACHE_KIB}", f"PRAGMA cache_size = {usual}"

    def vacuum(self) -> None:
        pass

    def release_connection(self) -> None:
        pass
