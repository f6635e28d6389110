"""Gives a piece of background work to one daemon at a time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256

from django.db import DatabaseError

from memory.db.access import IS_TEAM, fetch


def lock_key(work: str) -> int:
    return int.from_bytes(sha256(f"helix {work}".encode()).digest()[:8], signed=True)


@contextmanager
def try_lock(work: str) -> Iterator[bool]:
    """Whether it is ours. The lock belongs to the connection, so a daemon that dies lets go of it at once."""
    if not IS_TEAM:
        yield True
        return
    [(is_ours,)] = fetch("SELECT pg_try_advisory_lock(%s)", [lock_key(work)])
    try:
        yield is_ours
    finally:
        if is_ours:
            with suppress(DatabaseError):
                fetch("SELECT pg_advisory_unlock(%s)", [lock_key(work)])
