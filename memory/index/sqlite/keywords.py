"""Indexes keywords in FTS5."""

import json
import string
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from django.db import DatabaseError, connection, transaction

from memory.db.raw import fetch
from memory.index.engine import Rows

TABLE = "memory_keywords"
_SHADOW_TABLES = ("data", "idx", "docsize", "config")
# The ascii tokenizer splits on punctuation and keeps all else, so punctuation is stored in its full-width form.
_KEEP_WHOLE = str.maketrans({mark: chr(ord(mark) + 0xFEE0) for mark in string.punctuation})
# No stored term has these. In a query they would make a phrase, which this kind of index refuses.
_NO_SEPARATORS = dict.fromkeys([*range(33), 127], "\ufffd")


def create() -> None:
    try:
        with transaction.atomic():
            fetch(f"DROP TABLE IF EXISTS {TABLE}")
    except DatabaseError:
        _drop_unopenable()
    fetch(
        f"CREATE VIRTUAL TABLE {TABLE} USING fts5(terms, content='', contentless_delete=1, detail=none, tokenize=ascii)"
    )


def add(documents: Iterable[tuple[int, Iterable[str], str]]) -> None:
    values = [(row, f"{suffix} ".join([*terms, ""]).translate(_KEEP_WHOLE)) for row, terms, suffix in documents]
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {TABLE} (rowid, terms) VALUES (%s, %s)", values)


def remove(rows: Collection[int]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(f"DELETE FROM {TABLE} WHERE rowid = %s", [(row,) for row in rows])


def rows_with_all(terms: Sequence[str], partitions: Sequence[str], limit: int) -> Rows:
    return _match([" AND ".join(_on_any(term, partitions) for term in terms)], limit)[0]


def rows_with_each(terms: Sequence[str], partitions: Sequence[str], limit: int) -> list[Rows]:
    return _match([_on_any(term, partitions) for term in terms], limit)


def rows_starting_with(prefix: str, *, limit: int) -> Rows:
    return _match([f"{_quote(prefix)}*"], limit)[0]


def compact() -> None:
    """Rewrite the index as one segment."""
    fetch(f"INSERT INTO {TABLE} ({TABLE}) VALUES ('optimize')")


def _match(expressions: Sequence[str], limit: int) -> list[Rows]:
    # One string crosses into Python far faster than thousands of rows do.
    newest = f"SELECT rowid FROM {TABLE} WHERE {TABLE} MATCH wanted.value ORDER BY rowid DESC LIMIT %s"
    sql = f"SELECT (SELECT group_concat(rowid) FROM ({newest})) FROM json_each(%s) AS wanted"
    found = fetch(sql, [limit, json.dumps(expressions)])
    return [np.fromstring(joined or "", dtype=np.int64, sep=",") for (joined,) in found]


def _on_any(term: str, partitions: Sequence[str]) -> str:
    return f"({' OR '.join(_quote(term + each) for each in partitions)})"


def _quote(term: str) -> str:
    return f'"{term.translate(_KEEP_WHOLE).translate(_NO_SEPARATORS)}"'


def _drop_unopenable() -> None:
    """Drop the table by editing the schema.

    SQLite opens a virtual table in order to drop it, which fails when its settings are what is damaged.
    """
    fetch("PRAGMA writable_schema = ON")
    fetch("DELETE FROM sqlite_schema WHERE name = %s", [TABLE])
    fetch("PRAGMA writable_schema = RESET")
    for name in _SHADOW_TABLES:
        fetch(f"DROP TABLE IF EXISTS {TABLE}_{name}")
