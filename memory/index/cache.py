"""The part of the index that lives in memory: read once from the store, then changed after each commit.

In a team strand other daemons commit too, so there every reader first catches up from `memory.index.changes`.
"""

import threading
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.db import connection, transaction
from numpy.typing import NDArray

from memory.core.vectors import Vectors
from memory.db import write_counter
from memory.db.access import IS_TEAM, writers_paused
from memory.index import changes, damage
from memory.index.binary import BinaryIndex
from memory.index.catalog import FACETS, Catalog
from memory.models import IndexEntry, IndexState, Vector

_READ_BATCH = 8192


@dataclass
class IndexCache:
    space: str
    catalog: Catalog = field(default_factory=Catalog)
    binary: BinaryIndex = field(default_factory=BinaryIndex)  # Only SQLite's vectors need them.
    centres: dict[frozenset[int], tuple[int, Vectors]] = field(default_factory=dict)  # See `recall.by_meaning`.
    as_of: write_counter.Reading | None = None


_loaded: IndexCache | None = None
_catching_up = threading.Lock()


def get() -> IndexCache:
    if IS_TEAM:
        return _caught_up()
    if loaded := _loaded:
        return loaded
    with writers_paused():
        return _loaded or _kept(_load(IndexState.get().space))


def as_read_now() -> IndexCache:
    """Inside `held_still`. The copy that a team's readers share moves on meanwhile, so there it is read afresh."""
    return _load(IndexState.get().space) if IS_TEAM else get()


def row_count() -> int:
    """About how many memories are in memory. Loads nothing."""
    return len(_loaded.catalog.columns["scope"]) if _loaded else 0


def put(facets: NDArray[np.void]) -> None:
    if IS_TEAM:
        changes.note(facets["row"])
    else:
        after_commit(lambda index: index.catalog.put(facets))


def remove(rows: Collection[int]) -> None:
    if IS_TEAM:
        changes.note(rows)
    else:
        after_commit(lambda index: index.catalog.remove(rows))


def start_over() -> None:
    if IS_TEAM:
        changes.start_over()
    transaction.on_commit(unload)


def after_commit(change: Callable[[IndexCache], None]) -> None:
    def apply() -> None:
        if _loaded is not None:
            change(_loaded)

    transaction.on_commit(apply)


def unload() -> None:
    global _loaded
    _loaded = None


def _kept(loaded: IndexCache) -> IndexCache:
    """What an open transaction sees may yet be rolled back, or be applied a second time when it commits."""
    global _loaded
    if not connection.in_atomic_block:
        _loaded = loaded
    return loaded


def _caught_up() -> IndexCache:
    if (loaded := _loaded) and loaded.as_of == write_counter.read():
        return loaded
    with _catching_up:
        loaded, now = _loaded, write_counter.read()
        then = loaded.as_of if loaded else None
        # The count falls when the database is restored from a dump.
        if loaded is None or then is None or then.index_epoch != now.index_epoch or then.writes > now.writes:
            return _kept(_load(now.space, now))
        if connection.in_atomic_block:
            # This transaction's own changes may be rolled back, and hide the earlier ones of their rows until then.
            changes.apply(loaded.catalog, after=then.writes, through=now.writes - 1)
        else:
            # A row that changed again since the reading has moved past it, so there is no upper bound.
            changes.apply(loaded.catalog, after=then.writes, through=np.iinfo(np.int64).max)
            loaded.as_of = now
        return loaded


def _load(space: str, as_of: write_counter.Reading | None = None) -> IndexCache:
    index = IndexCache(space, as_of=as_of)
    with damage.watching(damage.Part.KEYWORDS):
        for batch in _batches(f"SELECT facets FROM {IndexEntry._meta.db_table} ORDER BY row DESC"):
            index.catalog.put(np.frombuffer(b"".join(facets for (facets,) in batch), FACETS))
    if not IS_TEAM:
        _load_binary_vectors(index.binary)
    return index


def _load_binary_vectors(index: BinaryIndex) -> None:
    with damage.watching(damage.Part.VECTORS):
        for batch in _batches(f"SELECT key, signs FROM {Vector._meta.db_table} INDEXED BY vector_signs"):
            keys, signs = zip(*batch, strict=True)
            index.add(np.array(keys), np.frombuffer(b"".join(signs), np.uint64).reshape(len(keys), -1))


def _batches(sql: str) -> Iterator[list[tuple[Any, ...]]]:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        while batch := cursor.fetchmany(_READ_BATCH):
            yield batch
