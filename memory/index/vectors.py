"""The stored vectors: int8 rows that sqlite-vec scores exactly."""

import json
from collections.abc import Collection, Iterable, Mapping

import numpy as np
from django.db import connection, transaction
from numpy.typing import NDArray

from memory.database import fetch, fetch_among, insert_rows, writing
from memory.embedding.base import Vectors
from memory.index import resident
from memory.index.signs import PASSAGE_BITS, pack_signs
from memory.models import IndexEntry, IndexState, Unembedded, Vector

Quantised = NDArray[np.int8]

_TABLE = Vector._meta.db_table
_PASSAGES_OF_EACH = (
    f"json_each(%s) AS wanted CROSS JOIN {_TABLE}"
    f" ON {_TABLE}.key BETWEEN wanted.value << {PASSAGE_BITS} AND ((wanted.value + 1) << {PASSAGE_BITS}) - 1"
)


def quantise(vectors: Vectors) -> Quantised:
    """Each row gets its own scale, which a cosine ignores."""
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    return np.asarray(np.rint(vectors * (127 / peaks)), dtype=np.int8)


def store(space: str, by_row: Mapping[int, Quantised]) -> None:
    """Give waiting memories their vectors, a line per passage. Those of another space are dropped."""
    with writing():
        rows = [row for (row,) in fetch_among(Unembedded, "row", "row", by_row)]
        if not rows or [(space,)] != fetch_among(IndexState, "space", "id", [1]):
            return
        keys = [(row << PASSAGE_BITS) + number for row in rows for number in range(len(by_row[row]))]
        values = np.concatenate([by_row[row] for row in rows])
        signs = pack_signs(values)
        lines = zip(keys, signs, values, strict=True)
        insert_rows(
            Vector, [{"key": key, "signs": bits.tobytes(), "values": line.tobytes()} for key, bits, line in lines]
        )
        fetch(
            f"DELETE FROM {Unembedded._meta.db_table} WHERE row IN (SELECT value FROM json_each(%s))",
            [json.dumps(rows)],
        )
        resident.after_commit(lambda index: index.signs.add(np.array(keys), signs))


def remove(rows: Collection[int]) -> None:
    spans = [(row << PASSAGE_BITS, (row + 1) << PASSAGE_BITS) for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(f"DELETE FROM {_TABLE} WHERE key >= %s AND key < %s", spans)
    resident.after_commit(lambda index: index.signs.remove(rows))


def start_over(space: str) -> None:
    """Drop every vector and queue every memory, in one transaction, so that two spaces never meet."""
    with writing():
        fetch(f"DELETE FROM {_TABLE}")
        fetch(f"INSERT OR IGNORE INTO {Unembedded._meta.db_table} (row) SELECT row FROM {IndexEntry._meta.db_table}")
        IndexState.objects.update_or_create(pk=1, defaults={"space": space})
        transaction.on_commit(resident.unload)


def cosines(query: Vectors, rows: Iterable[int]) -> dict[int, float]:
    """For each row that has vectors, the cosine of its nearest passage."""
    return {row: cosine for row, (cosine, _) in cosines_to_both(query, query, rows).items()}


def cosines_to_both(query: Vectors, other: Vectors, rows: Iterable[int]) -> dict[int, tuple[float, float]]:
    """As `cosines`, with that same passage's cosine to a second vector, for the price of one read."""
    distance = 'vec_distance_cosine(vec_int8("values"), vec_int8(%s))'
    sql = f"SELECT wanted.value, {distance}, {distance} FROM {_PASSAGES_OF_EACH}"
    targets = [line.tobytes() for line in quantise(np.stack([query, other]))]
    found = fetch(sql, [*targets, json.dumps(sorted(rows))])
    # A vector of zeros has no angle, and gives NULL. The nearest passage comes last, and so is the one kept.
    return {
        row: (1 - near, 1 - far) for row, near, far in sorted(filter(_has_angles, found), key=lambda line: -line[1])
    }


def _has_angles(line: tuple[object, ...]) -> bool:
    return None not in line


def load(rows: Iterable[int]) -> dict[int, Quantised]:
    passages: dict[int, list[bytes]] = {}
    for row, values in fetch(f'SELECT wanted.value, "values" FROM {_PASSAGES_OF_EACH}', [json.dumps(sorted(rows))]):
        passages.setdefault(row, []).append(values)
    return {row: np.frombuffer(b"".join(lines), np.int8).reshape(len(lines), -1) for row, lines in passages.items()}
