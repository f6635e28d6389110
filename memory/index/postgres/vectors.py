"""Stores vectors in pgvector, under an HNSW index. Half floats hold int8 values exactly, so cosines equal SQLite's."""

import math
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from django.db import DatabaseError, transaction
from pgvector import HalfVector

from memory.core.vectors import Vectors
from memory.db.backend import backend
from memory.db.raw import fetch
from memory.index.engine import PASSAGE_BITS, Mask, Quantised
from memory.models import Unembedded

TABLE = "memory_embedding"
INDEX = f"{TABLE}_hnsw"
MAX_INDEXED_DIMENSIONS = 4000  # pgvector's limit. Longer vectors are all compared.
# A step through the graph costs about as much as measuring this many vectors.
STEP_COST = 10
# Well within the session's `hnsw.max_scan_tuples`, past which pgvector returns whichever candidates it has left as if
# they were the nearest.
MAX_STEPS = 5000
# How many candidates the scan keeps in view. A narrow one misses memories that are unlike the rest of the store.
WIDTH_PER_RESULT, MIN_WIDTH, MAX_WIDTH = 6, 200, 1000

_ROW = f"(key >> {PASSAGE_BITS})"
_IS_VALID = f"SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass('{INDEX}')"


def clear() -> None:
    """Drop every vector. The column has no size and the index has, so the next vectors may be of any model."""
    with suppress(DatabaseError), transaction.atomic():
        if not dimensions() and not fetch(_IS_VALID):
            return  # Dropping it would keep every reader waiting for the rest of an import.
    fetch(f"DROP TABLE IF EXISTS {TABLE}")
    fetch(f"CREATE TABLE {TABLE} (key bigint PRIMARY KEY, embedding halfvec NOT NULL)")
    fetch(f"CREATE INDEX {TABLE}_row ON {TABLE} ({_ROW})")


def add(keys: Sequence[int], lines: Quantised) -> None:
    sql = f"INSERT INTO {TABLE} SELECT * FROM unnest(%s::bigint[], %s::halfvec[])"
    fetch(sql, [list(keys), [str(line) for line in lines.tolist()]])


def remove(rows: Collection[int]) -> None:
    fetch(f"DELETE FROM {TABLE} WHERE {_ROW} = ANY(%s)", [list(rows)])


def load(rows: Iterable[int]) -> dict[int, Quantised]:
    passages: dict[int, list[Any]] = {}
    sql = f"SELECT {_ROW}, halfvec_send(embedding) FROM {TABLE} WHERE {_ROW} = ANY(%s) ORDER BY key"
    for row, packed in fetch(sql, [list(rows)]):
        passages.setdefault(row, []).append(HalfVector.from_binary(packed).to_numpy())
    return {row: np.array(lines).astype(np.int8) for row, lines in passages.items()}


def dimensions() -> int:
    return next((size for (size,) in fetch(f"SELECT vector_dims(embedding) FROM {TABLE} LIMIT 1")), 0)


def shortlist(query: Vectors, mask: Mask, count: int) -> list[int]:
    """Return the visible rows that are likely nearest.

    The graph scan goes on until it has enough visible rows. Where that would take long, measuring them all is quicker.
    """
    visible, target = np.flatnonzero(mask), HalfVector(query).to_text()
    if len(visible) <= count:
        return list(map(int, visible))
    allowed, likely = min(len(visible) // STEP_COST, MAX_STEPS), count * len(mask) / len(visible)
    found = _through_graph(target, len(query), mask, count, allowed) if likely < allowed else []
    if len(found) < count:  # Such as when another scope's near neighbours used up the steps.
        nearest = f"SELECT {_ROW} FROM {TABLE} WHERE {_ROW} = ANY(%s::bigint[]) ORDER BY embedding <=> %s LIMIT %s"
        found = fetch(nearest, [f"{{{','.join(map(str, visible.tolist()))}}}", target, count])
    return sorted({row for (row,) in found})


def distances(targets: Quantised, rows: Iterable[int]) -> list[Any]:
    columns = ", ".join(["embedding <=> %s"] * len(targets))
    sql = f"SELECT {_ROW}, {columns} FROM {TABLE} WHERE {_ROW} = ANY(%s)"
    return [line for line in fetch(sql, [*map(str, targets.tolist()), list(rows)]) if not any(map(math.isnan, line))]


def needs_building() -> bool:
    """Say whether the HNSW index is missing and every memory is embedded.

    Building the graph at the end is many times quicker than growing it through an import or a change of model.
    """
    if fetch(_IS_VALID) == [(True,)]:
        return False
    return 0 < dimensions() <= MAX_INDEXED_DIMENSIONS and not Unembedded.objects.exists()


def build() -> bool:
    """Build the HNSW index if it is due, and return whether it did.

    Reads and writes go on meanwhile. A build that was cut short leaves an invalid index, which is dropped first.
    """
    with backend.try_lock("vector index") as is_ours:
        if not is_ours or not needs_building():
            return False
        fetch(f"DROP INDEX CONCURRENTLY IF EXISTS {INDEX}")
        sized = f"(embedding::halfvec({dimensions()}))"
        fetch(f"CREATE INDEX CONCURRENTLY {INDEX} ON {TABLE} USING hnsw ({sized} halfvec_cosine_ops)")
        fetch(f"ANALYZE {TABLE}")
    return True


def _through_graph(target: str, size: int, mask: Mask, count: int, steps: int) -> list[tuple[Any, ...]]:
    """Scan the HNSW index for the nearest visible rows.

    The filter is sent as one bit a row. The session's settings make the scan iterative.
    """
    fetch(f"SET hnsw.ef_search = {min(max(WIDTH_PER_RESULT * count, MIN_WIDTH), MAX_WIDTH)}")
    outward = f"SELECT {_ROW} AS row FROM {TABLE} ORDER BY embedding::halfvec({size}) <=> %s LIMIT %s"
    is_visible = f"CASE WHEN row < {len(mask)} THEN get_bit(%s::bytea, row) > 0 END"
    sql = f"SELECT row FROM ({outward}) AS nearest WHERE {is_visible} LIMIT %s"
    return fetch(sql, [target, steps, np.packbits(mask, bitorder="little").tobytes(), count])
