"""Looking after the database itself, which SQLite and Postgres each do in their own way."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, connection, connections, models

from memory.db.access import IS_TEAM, LOCAL, fetch, writers_paused
from memory.models import CachedAnswer, Job, Memory, Provenance, Revision

BULK_CACHE_KIB = 96 * 1024
# Vacuuming the vectors walks their whole graph, so it is left to the server's own schedule.
_HOLD_TEXT = (Memory, Revision, Provenance, Job, CachedAnswer)


def free_share() -> float:
    """Of the home's file."""
    [(free,)], [(pages,)] = fetch("PRAGMA freelist_count", using=LOCAL), fetch("PRAGMA page_count", using=LOCAL)
    return float(free / pages)


def give_back_space() -> None:
    """Also leaves nothing deleted in the home's write-ahead log."""
    with writers_paused():
        local = connections[LOCAL]
        local.ensure_connection()
        # Each step of this pragma frees one page, and only a script is stepped to its end.
        local.connection.executescript("PRAGMA incremental_vacuum")
        fetch("PRAGMA wal_checkpoint(TRUNCATE)", using=LOCAL)
    if IS_TEAM:
        fetch(f"VACUUM (SKIP_LOCKED) memory_keywords, {', '.join(model._meta.db_table for model in _HOLD_TEXT)}")


def number_rows_after(model: type[models.Model], last: int) -> None:
    """For a table that is about to get rows with their own numbers."""
    table = model._meta.db_table
    if IS_TEAM:  # A sequence is not rolled back with its transaction, so it may only go forward.
        sequence = f"pg_get_serial_sequence('{table}', '{model._meta.pk.attname}')"
        fetch(f"SELECT setval({sequence}, greatest(%s, nextval({sequence})))", [last])
    else:
        fetch("DELETE FROM sqlite_sequence WHERE name = %s", [table])
        fetch("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])


@contextmanager
def tuned_for_bulk() -> Iterator[None]:
    if IS_TEAM:
        # The planner has no figures for rows that are not yet committed, and would scan them all for each batch.
        tune, untune = "SET enable_seqscan = off", "RESET enable_seqscan"
    else:
        # Ids are random, so with the usual cache each look-up would decrypt its pages again.
        usual = fetch("PRAGMA cache_size")[0][0]
        tune, untune = f"PRAGMA cache_size = -{BULK_CACHE_KIB}", f"PRAGMA cache_size = {usual}"
    fetch(tune)
    try:
        yield
    finally:
        if connection.connection:
            with suppress(DatabaseError):
                fetch(untune)
