"""Holds the index cache, the part of the index that lives in memory.

It is read once from the store, then kept in step with each commit.
"""

import threading
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.db import connection, transaction
from numpy.typing import NDArray

from memory.core import runtime
from memory.core.vectors import Vectors
from memory.db import write_counter
from memory.db.backend import backend
from memory.db.transactions import writers_paused
from memory.index import changes, damage
from memory.index.binary import BinaryIndex
from memory.index.catalog import FACETS, Catalog
from memory.models import IndexEntry, IndexState, Vector

_READ_BATCH = 8192


@dataclass
class IndexCache:
    space: str
    catalog: Catalog = field(default_factory=Catalog)
    binary: BinaryIndex = field(default_factory=BinaryIndex)  # Only SQLite's vectors need it.
    centres: dict[Hashable, tuple[int, Vectors]] = field(default_factory=dict)  # See `recall.by_meaning`.
    as_of: write_counter.Reading | None = None


class PersonalLoader:
    """Loads a personal strand's index cache. Only this daemon writes, so each commit changes the cache itself."""

    def __init__(self) -> None:
        self.loaded: IndexCache | None = None

    def get(self) -> IndexCache:
        if loaded := self.loaded:
            return loaded
        with writers_paused():
            return self.loaded or self._keep(_with_binary_vectors(_load(IndexState.get().space)))

    def get_in_snapshot(self) -> IndexCache:
        return self.get()

    def put(self, facets: NDArray[np.void]) -> None:
        after_commit(lambda index: index.catalog.put(facets))

    def remove(self, rows: Collection[int]) -> None:
        after_commit(lambda index: index.catalog.remove(rows))

    def start_over(self) -> None:
        transaction.on_commit(unload)

    def _keep(self, loaded: IndexCache) -> IndexCache:
        # What an open transaction sees may yet be rolled back, or be applied a second time when it commits.
        if not connection.in_atomic_block:
            self.loaded = loaded
        return loaded


class TeamLoader(PersonalLoader):
    """Loads a team's index cache.

    Other daemons write too, so commits log their changes and every reader first catches up on them.
    """

    def __init__(self) -> None:
        super().__init__()
        self._catching_up = threading.Lock()

    def get(self) -> IndexCache:
        if (loaded := self.loaded) and loaded.as_of == write_counter.read():
            return loaded
        with self._catching_up:
            loaded, now = self.loaded, write_counter.read()
            then = loaded.as_of if loaded else None
            # The count falls when the database is restored from a dump.
            if loaded is None or then is None or then.index_epoch != now.index_epoch or then.writes > now.writes:
                return self._keep(_load(now.space, now))
            if connection.in_atomic_block:
                # This transaction's own changes may be rolled back, and until then hide their rows' earlier ones.
                changes.apply(loaded.catalog, after=then.writes, through=now.writes - 1)
            else:
                # A row that changed again since the reading has moved past it, so there is no upper bound.
                changes.apply(loaded.catalog, after=then.writes, through=np.iinfo(np.int64).max)
                loaded.as_of = now
            return loaded

    def get_in_snapshot(self) -> IndexCache:
        return _load(IndexState.get().space)  # The copy that readers share moves on meanwhile.

    def put(self, facets: NDArray[np.void]) -> None:
        changes.note(facets["row"])

    def remove(self, rows: Collection[int]) -> None:
        changes.note(rows)

    def start_over(self) -> None:
        changes.start_over()
        super().start_over()


def loader() -> PersonalLoader:
    return runtime.get(TeamLoader if backend.is_team else PersonalLoader)


def get() -> IndexCache:
    return loader().get()


def row_count() -> int:
    """Return about how many memories are cached, without loading any."""
    loaded = loader().loaded
    return len(loaded.catalog.columns["scope"]) if loaded else 0


def after_commit(change: Callable[[IndexCache], None]) -> None:
    def apply() -> None:
        if loaded := loader().loaded:
            change(loaded)

    transaction.on_commit(apply)


def unload() -> None:
    loader().loaded = None


def _load(space: str, as_of: write_counter.Reading | None = None) -> IndexCache:
    index = IndexCache(space, as_of=as_of)
    with damage.watching(damage.Part.KEYWORDS):
        for batch in _batches(f"SELECT facets FROM {IndexEntry._meta.db_table} ORDER BY row DESC"):
            index.catalog.put(damage.decode([facets for (facets,) in batch], FACETS, width=1).ravel())
    return index


def _with_binary_vectors(index: IndexCache) -> IndexCache:
    with damage.watching(damage.Part.VECTORS):
        for batch in _batches(f"SELECT key, signs FROM {Vector._meta.db_table} INDEXED BY vector_signs"):
            keys, binary_vectors = zip(*batch, strict=True)
            index.binary.add(np.array(keys), damage.decode(binary_vectors, np.uint64))
    return index


def _batches(sql: str) -> Iterator[list[tuple[Any, ...]]]:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        while batch := cursor.fetchmany(_READ_BATCH):
            yield batch
