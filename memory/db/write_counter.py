"""One row in Postgres. A writer locks it for its whole transaction, and it tells a reader whether it is behind."""

from dataclasses import dataclass

from django.db import connection

from memory.core.outages import DatabaseRefuses
from memory.ids import new_id
from memory.models import IndexState, WriteCounter

CHANNEL = "helix"
SENDER = new_id()  # Tells this daemon's own notifications from the others'.

_TABLE = WriteCounter._meta.db_table
_schema = 0


@dataclass(frozen=True)
class Reading:
    writes: int
    index_epoch: str
    space: str


def read() -> Reading:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT writes, index_epoch, (SELECT space FROM {IndexState._meta.db_table}) FROM {_TABLE}")
        return Reading(*cursor.fetchone())


def lock_and_count() -> None:
    """Waits for the other daemons' writers. They hear of this one if it commits."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {_TABLE} SET writes = writes + 1 RETURNING schema, pg_notify(%s, %s)", [CHANNEL, SENDER]
        )
        if cursor.fetchone()[0] != _schema:
            raise DatabaseRefuses(
                "Another member's Helix has upgraded the team's database. Nothing was changed.",
                "Upgrade Helix here too, then run `helix stop`.",
            )


def expect_schema(migrations: int) -> None:
    global _schema
    _schema = migrations
