"""Keeps a fault of the disk from outliving its cause.

A connection that has met a damaged page, or that opened a read-only file, refuses every write from then on and calls
the store read-only. The daemon's threads keep their connections, so such a one has to be replaced.
"""

from functools import cached_property
from types import TracebackType
from typing import Any

from django.db import DatabaseError
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import DatabaseErrorWrapper
from sqlcipher3 import dbapi2 as sqlcipher

from memory.core.errors import is_damage, storage_fault
from strands import live


class FaultWatching(BaseDatabaseWrapper):
    is_spoiled = has_met_damage = False
    _changes_before = 0

    @cached_property
    def wrap_database_errors(self) -> DatabaseErrorWrapper:
        return _Watcher(self)

    def ensure_connection(self) -> None:
        if self.is_spoiled and not self.in_atomic_block:
            self.close()
            self.is_spoiled = self.has_met_damage = False
        super().ensure_connection()

    def _start_transaction_under_autocommit(self) -> None:
        super()._start_transaction_under_autocommit()  # type: ignore[misc]
        self._changes_before = self.connection.total_changes

    def commit(self) -> None:
        super().commit()
        if self.connection.total_changes != self._changes_before:
            live.current().trouble.disk_fault = ""


class _Watcher(DatabaseErrorWrapper):
    wrapper: Any

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if isinstance(error, sqlcipher.Error | MemoryError) and (fault := storage_fault(error)):
            self.wrapper.has_met_damage |= is_damage(error)
            # On a full disk it is kept: it can still read, and a new one may need room in order to open.
            is_read_only = getattr(error, "sqlite_errorname", "").startswith("SQLITE_READONLY")
            self.wrapper.is_spoiled |= self.wrapper.has_met_damage or is_read_only
            if self.wrapper.has_met_damage:
                live.current().trouble.may_be_damaged = True
                damage = sqlcipher.DatabaseError("a page is damaged")
                damage.sqlite_errorname = "SQLITE_CORRUPT"
                raise DatabaseError(*damage.args) from damage
            live.current().trouble.disk_fault = f"The last write failed. {fault}"
        super().__exit__(kind, error, traceback)
