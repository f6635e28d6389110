"""Notices a damaged index, so that reads and writes go on without it until the worker has rebuilt it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from enum import StrEnum

from django.db import DatabaseError, connection, transaction

from memory.core import wakeup
from memory.db.access import IS_TEAM

logger = logging.getLogger(__name__)

# Trouble with the machine, which a rebuild would only make worse.
_NOT_DAMAGE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY", "SQLITE_NOMEM")
# In Postgres a rebuild costs the whole team, so only these start one: a missing table, bad data and a bad index.
_POSTGRES_DAMAGE = ("42P01", "XX001", "XX002")


class Part(StrEnum):
    KEYWORDS = "keyword"
    VECTORS = "vector"


found: set[Part] = set()


@contextmanager
def watching(part: Part) -> Iterator[None]:
    try:
        with transaction.atomic() if connection.in_atomic_block else nullcontext():
            yield
    except (DatabaseError, ValueError, TypeError) as error:
        if not _is_damage(error):
            raise
        logger.exception("index damaged", extra={"part": part})
        found.add(part)
        wakeup.ring()


def _is_damage(error: Exception) -> bool:
    if IS_TEAM and isinstance(error, DatabaseError):
        return getattr(error.__cause__, "sqlstate", "") in _POSTGRES_DAMAGE
    return not getattr(error.__cause__, "sqlite_errorname", "").startswith(_NOT_DAMAGE)
