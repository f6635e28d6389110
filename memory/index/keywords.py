"""Provides the keyword index.

Terms are made here, not by the database, and each carries its scope, so that filtering precedes any limit.
"""

from collections.abc import Sequence

from memory.db.backend import backend
from memory.index.engine import NO_LIMIT, KeywordEngine, Rows
from memory.index.postgres import keywords as in_postgres
from memory.index.sqlite import keywords as in_sqlite

_engine: KeywordEngine = in_postgres if backend.is_team else in_sqlite
_NO_PARTITION = [""]  # A term without a partition is never stored, so nothing matches.

create = _engine.create
add = _engine.add
remove = _engine.remove
rows_starting_with = _engine.rows_starting_with
compact = _engine.compact


def partition(scope_pk: int, *, current: bool) -> str:
    """Return the suffix of a memory's terms.

    Superseded memories have their own, so they never crowd out current ones.
    """
    return f"‖{scope_pk}" if current else f"‖{scope_pk}x"


def rows_with(terms: Sequence[str], partitions: Sequence[str], *, limit: int = NO_LIMIT) -> Rows:
    return _engine.rows_with_all(terms, partitions or _NO_PARTITION, limit)


def rows_with_each(terms: Sequence[str], partitions: Sequence[str], *, limit: int) -> list[Rows]:
    return _engine.rows_with_each(terms, partitions or _NO_PARTITION, limit) if terms else []
