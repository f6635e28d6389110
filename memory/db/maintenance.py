"""Gives back the database's space and memory, and tunes it for bulk work."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, connection, connections

from memory.db.backend import backend
from memory.db.raw import fetch
from memory.db.transactions import writers_paused


def free_share() -> float:
    """Return the share of the home's file that is free pages."""
    [(free,)] = fetch("PRAGMA freelist_count", using=backend.local)
    [(pages,)] = fetch("PRAGMA page_count", using=backend.local)
    return float(free / pages)


def reclaim_space() -> None:
    """Shrink the store, and leave nothing deleted in the home's write-ahead log."""
    with writers_paused():
        local = connections[backend.local]
        local.ensure_connection()
        # Each step of this pragma frees one page, and only a script is stepped to its end.
        local.connection.executescript("PRAGMA incremental_vacuum")
        fetch("PRAGMA wal_checkpoint(TRUNCATE)", using=backend.local)
    backend.vacuum()


def release_cache() -> None:
    """Free the pages that this thread's connection has cached, and its place on the team's server."""
    if connections[backend.local].connection is not None:
        fetch("PRAGMA shrink_memory", using=backend.local)
    backend.release_connection()


@contextmanager
def tuned_for_bulk() -> Iterator[None]:
    tune, untune = backend.bulk_settings()
    fetch(tune)
    try:
        yield
    finally:
        if connection.connection:
            with suppress(DatabaseError):
                fetch(untune)
