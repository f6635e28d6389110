"""Counts a team's writes in one Postgres row. A writer locks it, and a reader learns from it whether it is behind."""

from dataclasses import dataclass

from memory.core import runtime
from memory.core.outages import DatabaseRefuses
from memory.db.raw import fetch
from memory.ids import new_id
from memory.models import IndexState, WriteCounter

CHANNEL = "helix"
SENDER = new_id()  # Tells this daemon's own notifications from the others'.
_TABLE = WriteCounter._meta.db_table


@dataclass(frozen=True)
class ExpectedSchema:
    migrations: int = 0


@dataclass(frozen=True)
class Reading:
    writes: int
    index_epoch: str
    space: str


def read() -> Reading:
    return Reading(
        *fetch(f"SELECT writes, index_epoch, (SELECT space FROM {IndexState._meta.db_table}) FROM {_TABLE}")[0]
    )


def lock_and_count() -> None:
    """Wait for the other daemons' writers, and count this write. They hear of it if it commits."""
    [(schema, _)] = fetch(
        f"UPDATE {_TABLE} SET writes = writes + 1 RETURNING schema, pg_notify(%s, %s)", [CHANNEL, SENDER]
    )
    if schema != runtime.get(ExpectedSchema).migrations:
        raise DatabaseRefuses(
            "Another member's Helix has upgraded the team's database. Nothing was changed.",
            "Upgrade Helix here too, then run `helix stop`.",
        )


def expect_schema(migrations: int) -> None:
    runtime.put(ExpectedSchema(migrations))
