"""Reads the rows that mem0's `get_all()` returns, saved as JSON."""

from collections.abc import Iterator

from memory.importers.dates import date_or_none
from memory.importers.json_objects import Object, string
from memory.importers.records import Fact, Record, Skipped
from memory.importers.splitting import FACT_BYTES, split


def recognises(entry: Object) -> bool:
    return isinstance(entry.get("memory"), str) and any(name in entry for name in ("id", "hash", "user_id"))


def read(entry: Object, where: str) -> Iterator[Record]:
    text = string(entry.get("memory"))
    if not text:
        yield Skipped('"memory" is missing or blank', where, problem=True)
    said_at = date_or_none(entry.get("updated_at")) or date_or_none(entry.get("created_at"))
    for piece in split(text, FACT_BYTES):
        # A model wrote these from the user's words.
        yield Fact(piece, "mem0", said_at=said_at, by_user=False, where=where)
