"""Indexes keywords in Postgres full-text search. Terms bypass its parser, which would split identifiers and not CJK."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from memory.db.raw import fetch
from memory.index.engine import NO_LIMIT, Rows

TABLE = "memory_keywords"
_INDEX = f"{TABLE}_terms"


def create() -> None:
    """Start an empty keyword table.

    A table that is there is emptied, not dropped, so that other members' searches need not wait.
    """
    fetch(f"CREATE TABLE IF NOT EXISTS {TABLE} (row bigint PRIMARY KEY, terms tsvector NOT NULL)")
    # Every search reads the whole list of entries that are not yet in the tree, so it is kept short.
    fetch(f"CREATE INDEX IF NOT EXISTS {_INDEX} ON {TABLE} USING gin (terms) WITH (gin_pending_list_limit = 256)")
    fetch(f"DELETE FROM {TABLE}")


def add(documents: Iterable[tuple[int, Iterable[str], str]]) -> None:
    spelt = {row: " ".join(_quote(term + suffix) for term in terms) for row, terms, suffix in documents}
    if spelt:
        sql = f"INSERT INTO {TABLE} SELECT * FROM unnest(%s::bigint[], %s::tsvector[])"
        fetch(sql, [list(spelt), list(spelt.values())])


def remove(rows: Collection[int]) -> None:
    if rows:
        fetch(f"DELETE FROM {TABLE} WHERE row = ANY(%s)", [list(rows)])


def rows_with_all(terms: Sequence[str], partitions: Sequence[str], limit: int) -> Rows:
    return _match([" & ".join(_on_any(term, partitions) for term in terms)], limit)[0]


def rows_with_each(terms: Sequence[str], partitions: Sequence[str], limit: int) -> list[Rows]:
    """Return each term's rows in the table's own order.

    Finding the newest would mean reading every row of a common term.
    """
    return _match([_on_any(term, partitions) for term in terms], limit, order="")


def rows_starting_with(prefix: str, *, limit: int) -> Rows:
    return _match([f"{_quote(prefix)}:*"], limit)[0]


def compact() -> None:
    """Do nothing, since vacuuming the table covers its index."""


def _match(queries: Sequence[str], limit: int, order: str = "ORDER BY row DESC") -> list[Rows]:
    cut = "" if limit == NO_LIMIT else f"LIMIT {limit:d}"
    rows = f"SELECT row FROM {TABLE} WHERE terms @@ %s::tsquery {order} {cut}"
    joined = f"(SELECT string_agg(row::text, ',') FROM ({rows}) AS found)"
    [found] = fetch(f"SELECT {', '.join([joined] * len(queries))}", queries)
    return [np.fromstring(each or "", dtype=np.int64, sep=",") for each in found]


def _on_any(term: str, partitions: Sequence[str]) -> str:
    return f"({' | '.join(_quote(term + each) for each in partitions)})"


def _quote(term: str) -> str:
    return "'" + term.replace("\\", "\\\\").replace("'", "''") + "'"
