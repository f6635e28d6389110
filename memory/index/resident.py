"""The part of the index that lives in memory: read once from the store, then changed after each commit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.db import connection, transaction

from memory.database import writers_paused
from memory.embedding.base import Vectors
from memory.index import damage
from memory.index.catalog import FACETS, Catalog
from memory.index.signs import SignIndex
from memory.models import IndexEntry, IndexState, Vector

_READ_BATCH = 8192


@dataclass
class Resident:
    space: str
    catalog: Catalog = field(default_factory=Catalog)
    signs: SignIndex = field(default_factory=SignIndex)
    centres: dict[frozenset[int], tuple[int, Vectors]] = field(default_factory=dict)  # See `recall.by_meaning`.


_loaded: Resident | None = None


def get() -> Resident:
    global _loaded
    if loaded := _loaded:
        return loaded
    with writers_paused():
        loaded = _loaded or _load()
        # What an open transaction sees may yet be rolled back, or be applied a second time when it commits.
        if not connection.in_atomic_block:
            _loaded = loaded
        return loaded


def row_count() -> int:
    """About how many memories are in memory. Loads nothing."""
    return len(_loaded.catalog.columns["scope"]) if _loaded else 0


def after_commit(change: Callable[[Resident], None]) -> None:
    def apply() -> None:
        if _loaded is not None:
            change(_loaded)

    transaction.on_commit(apply)


def unload() -> None:
    global _loaded
    _loaded = None


def _load() -> Resident:
    resident = Resident(IndexState.get().space)
    with damage.watching(damage.Part.KEYWORDS):
        for batch in _batches(f"SELECT facets FROM {IndexEntry._meta.db_table} ORDER BY row DESC"):
            resident.catalog.put(np.frombuffer(b"".join(facets for (facets,) in batch), FACETS))
    with damage.watching(damage.Part.VECTORS):
        for batch in _batches(f"SELECT key, signs FROM {Vector._meta.db_table} INDEXED BY vector_signs"):
            keys, signs = zip(*batch, strict=True)
            resident.signs.add(np.array(keys), np.frombuffer(b"".join(signs), np.uint64).reshape(len(keys), -1))
    return resident


def _batches(sql: str) -> Iterator[list[tuple[Any, ...]]]:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        while batch := cursor.fetchmany(_READ_BATCH):
            yield batch
