"""Stores the vectors, all of one embedding space: a line of int8 values for each passage of a memory."""

from collections.abc import Iterable, Mapping

import numpy as np

from memory.core.vectors import Vectors
from memory.db.backend import backend
from memory.db.bulk import delete_among, fetch_among
from memory.db.raw import fetch
from memory.db.transactions import writing
from memory.index import cache, damage
from memory.index.engine import PASSAGE_BITS, Quantised, VectorEngine
from memory.models import IndexEntry, IndexState, Unembedded


def _chosen_engine() -> VectorEngine:
    """Import only the engine in use, since pgvector is an extra."""
    if backend.is_team:
        from memory.index.postgres import vectors as in_postgres

        return in_postgres
    from memory.index.sqlite import vectors as in_sqlite

    return in_sqlite


_engine = _chosen_engine()

remove = _engine.remove
load = _engine.load
dimensions = _engine.dimensions
shortlist = _engine.shortlist


def needs_building() -> bool:
    with damage.watching(damage.Part.VECTORS):
        return _engine.needs_building()
    return False


def build() -> bool:
    return needs_building() and _engine.build()


def quantise(vectors: Vectors) -> Quantised:
    """Round vectors to int8. Each row gets its own scale, which a cosine ignores."""
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    return np.asarray(np.rint(vectors * (127 / peaks)), dtype=np.int8)


def store(space: str, by_row: Mapping[int, Quantised]) -> None:
    """Give waiting memories their vectors, a line per passage. Those of another space are dropped."""
    with writing():
        rows = [row for (row,) in fetch_among(Unembedded, "row", "row", by_row)]
        if not rows or [(space,)] != fetch_among(IndexState, "space", "id", [1]):
            return
        keys = [(row << PASSAGE_BITS) + number for row in rows for number in range(len(by_row[row]))]
        _engine.add(keys, np.concatenate([by_row[row] for row in rows]))
        delete_among(Unembedded, "row", rows)


def start_over(space: str) -> None:
    """Drop every vector and queue every memory, in one transaction, so that two spaces never meet."""
    with writing():
        _engine.clear()
        indexed = f"SELECT row FROM {IndexEntry._meta.db_table} WHERE true"  # SQLite needs a WHERE before ON CONFLICT.
        fetch(f"INSERT INTO {Unembedded._meta.db_table} (row) {indexed} ON CONFLICT DO NOTHING")
        IndexState.objects.update_or_create(pk=1, defaults={"space": space})
        cache.loader().start_over()


def cosines(query: Vectors, rows: Iterable[int]) -> dict[int, float]:
    """Return the cosine of the nearest passage, for each row that has vectors."""
    return {row: found[0] for row, found in cosines_to_each(query[None], rows).items()}


def cosines_to_each(targets: Vectors, rows: Iterable[int]) -> dict[int, list[float]]:
    """Return `cosines` to the first target, and that same passage's cosine to the others, in one read."""
    # The nearest passage comes last, and so is the one kept.
    found = sorted(_engine.distances(quantise(targets), rows), key=lambda line: -line[1])
    return {row: [1 - distance for distance in distances] for row, *distances in found}
