"""Defines the interface that each database backend implements."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar

from django.db import DatabaseError, models
from django.db.models.expressions import RawSQL

Row = TypeVar("Row", bound=models.Model)


class Backend(Protocol):
    is_team: bool  # Whether other daemons write to the strand too.
    local: str  # The alias of the database with the home's own tables. The strand is always the default one.

    def begin_write(self) -> None:
        """Start the outermost write transaction."""

    def snapshot(self, pause_writers: AbstractContextManager[None]) -> AbstractContextManager[None]:
        """Let a long read see one state throughout."""

    def with_the_commit(self, write: Callable[[], object]) -> None:
        """Run a write to the home's own tables so that it does not outlive a failure of the open transaction."""

    def try_lock(self, work: str) -> AbstractContextManager[bool]:
        """Give a piece of background work to one daemon at a time. Yields whether this one has it."""

    def claim_first(self, rows: models.QuerySet[Row]) -> AbstractContextManager[Row | None]:
        """Lock and yield the first row that no other daemon is working on."""

    def in_lookup(self, values: Iterable[str]) -> RawSQL | list[str]:
        """Return the quickest right-hand side for an `__in` lookup of many values."""

    def in_condition(self, values: Iterable[object]) -> tuple[str, object]:
        """Return the SQL that follows a column's name to test it for these values, and its one parameter."""

    def is_index_damage(self, error: DatabaseError) -> bool:
        """Say whether rebuilding the index would cure this error."""

    def number_rows_after(self, model: type[models.Model], last: int) -> None:
        """Move a table's sequence past rows that are about to be inserted with their own numbers."""

    def bulk_settings(self) -> tuple[str, str]:
        """Return the SQL that tunes this connection for a large import, and the SQL that undoes it."""

    def vacuum(self) -> None:
        """Reclaim the space of deleted text outside the home's own file."""

    def release_connection(self) -> None:
        """Give up what an idle thread holds outside the home's own file."""
