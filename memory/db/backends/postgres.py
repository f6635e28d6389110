"""Keeps a team's strand in one Postgres database, which every member's daemon opens.

`base.Backend` describes each method.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from hashlib import sha256

from django.db import DatabaseError, connection, models, transaction

from memory.db import write_counter
from memory.db.backends.base import Row
from memory.db.raw import fetch
from memory.models import CachedAnswer, Job, Memory, Provenance, Revision

CLAIM_TRIES = 16

# A rebuild costs the whole team, so only these start one: a missing table, bad data and a bad index.
_DAMAGE_CODES = ("42P01", "XX001", "XX002")
# Vacuuming the vectors walks their whole graph, so it is left to the server's own schedule.
_HOLD_TEXT = (Memory, Revision, Provenance, Job, CachedAnswer)


def lock_key(work: str) -> int:
    """Return the number of the advisory lock for a piece of work."""
    return int.from_bytes(sha256(f"helix {work}".encode()).digest()[:8], signed=True)


class PostgresBackend:
    is_team = True
    local = "local"

    def begin_write(self) -> None:
        write_counter.lock_and_count()

    @contextmanager
    def snapshot(self, pause_writers: AbstractContextManager[None]) -> Iterator[None]:
        with transaction.atomic():
            fetch("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL idle_in_transaction_session_timeout = 0")
            yield

    def with_the_commit(self, write: Callable[[], object]) -> None:
        transaction.on_commit(write)

    @contextmanager
    def try_lock(self, work: str) -> Iterator[bool]:
        # The lock belongs to the connection, so a daemon that dies lets go of it at once.
        [(is_ours,)] = fetch("SELECT pg_try_advisory_lock(%s)", [lock_key(work)])
        try:
            yield is_ours
        finally:
            if is_ours:
                with suppress(DatabaseError):
                    fetch("SELECT pg_advisory_unlock(%s)", [lock_key(work)])

    @contextmanager
    def claim_first(self, rows: models.QuerySet[Row]) -> Iterator[Row | None]:
        for key in rows.values_list("pk", flat=True)[:CLAIM_TRIES]:
            with self.try_lock(f"{rows.model._meta.model_name} {key}") as is_ours:
                # Read only now, since another daemon may have finished it before the lock was free.
                if is_ours and (row := rows.filter(pk=key).first()):
                    yield row
                    return
        yield None

    def in_lookup(self, values: Iterable[str]) -> list[str]:
        return list(values)  # A subquery would be planned as a join, and read the whole table.

    def in_condition(self, values: Iterable[object]) -> tuple[str, object]:
        return "= ANY(%s)", list(values)

    def is_index_damage(self, error: DatabaseError) -> bool:
        return getattr(error.__cause__, "sqlstate", "") in _DAMAGE_CODES

    def number_rows_after(self, model: type[models.Model], last: int) -> None:
        # A sequence is not rolled back with its transaction, so it may only go forward.
        sequence = f"pg_get_serial_sequence('{model._meta.db_table}', '{model._meta.pk.attname}')"
        fetch(f"SELECT setval({sequence}, greatest(%s, nextval({sequence})))", [last])

    def bulk_settings(self) -> tuple[str, str]:
        # The planner has no figures for rows that are not yet committed, and would scan them all for each batch.
        return "SET enable_seqscan = off", "RESET enable_seqscan"

    def vacuum(self) -> None:
        fetch(f"VACUUM (SKIP_LOCKED) memory_keywords, {', '.join(model._meta.db_table for model in _HOLD_TEXT)}")

    def release_connection(self) -> None:
        connection.close()
