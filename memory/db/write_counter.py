"""Counts a team's writes in one Postgres row. A writer locks it, and a reader learns from it whether it is behind."""

from dataclasses import dataclass

from memory.core import identity, runtime
from memory.core.outages import DatabaseRefuses
from memory.db.raw import fetch
from memory.ids import new_id
from memory.models import IndexState, Member, WriteCounter

CHANNEL = "helix"
SENDER = new_id()  # Tells this daemon's own notifications from the others'.
_TABLE = WriteCounter._meta.db_table
_IS_REMOVED = f"EXISTS (SELECT 1 FROM {Member._meta.db_table} WHERE device = %s AND is_removed)"


class Removed(DatabaseRefuses):
    def __init__(self) -> None:
        super().__init__("This home was removed from the team.", "A member can undo that with `helix team readmit`.")


@dataclass(frozen=True)
class ExpectedSchema:
    migrations: int = 0


@dataclass(frozen=True)
class Reading:
    writes: int
    index_epoch: str
    space: str


def read() -> Reading:
    space = f"(SELECT space FROM {IndexState._meta.db_table})"
    [(is_removed, *values)] = fetch(
        f"SELECT {_IS_REMOVED}, writes, index_epoch, {space} FROM {_TABLE}", [identity.own().device]
    )
    if is_removed:
        raise Removed
    return Reading(*values)


def lock_and_count() -> None:
    """Wait for the other daemons' writers, and count this write. They hear of it if it commits."""
    [(schema, is_removed, _)] = fetch(
        f"UPDATE {_TABLE} SET writes = writes + 1 RETURNING schema, {_IS_REMOVED}, pg_notify(%s, %s)",
        [identity.own().device, CHANNEL, SENDER],
    )
    if is_removed:
        raise Removed
    if schema != runtime.get(ExpectedSchema).migrations:
        raise DatabaseRefuses(
            "Another member's Helix has upgraded the team's database. Nothing was changed.",
            "Upgrade Helix here too, then run `helix stop`.",
        )


def expect_schema(migrations: int) -> None:
    runtime.put(ExpectedSchema(migrations))
