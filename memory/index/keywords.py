"""The keyword index. Terms are cut here, not by the database, and each carries its scope, to filter before any cut."""

from collections.abc import Sequence

from memory.database import IS_TEAM
from memory.index.engine import NO_LIMIT, KeywordEngine, Rows
from memory.index.postgres import keywords as in_postgres
from memory.index.sqlite import keywords as in_sqlite

_engine: KeywordEngine = in_postgres if IS_TEAM else in_sqlite

create = _engine.create
add = _engine.add
remove = _engine.remove
rows_starting_with = _engine.rows_starting_with
compact = _engine.compact


def shelf(scope_pk: int, *, current: bool) -> str:
    """The suffix of a memory's terms. Superseded memories have their own, so they never crowd out current ones."""
    return f"‖{scope_pk}" if current else f"‖{scope_pk}x"


def rows_with(terms: Sequence[str], shelves: Sequence[str], *, limit: int = NO_LIMIT) -> Rows:
    """The newest rows that have all of the terms."""
    return _matching([terms], shelves, limit)[0]


def rows_with_each(terms: Sequence[str], shelves: Sequence[str], *, limit: int) -> list[Rows]:
    """For each term, the newest rows that have it."""
    return _matching([[term] for term in terms], shelves, limit) if terms else []


def _matching(groups: Sequence[Sequence[str]], shelves: Sequence[str], limit: int) -> list[Rows]:
    """A term without a shelf is never stored, so with no shelves nothing matches."""
    return _engine.rows_with_all(groups, shelves or [""], limit)
