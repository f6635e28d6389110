"""Stores vectors as int8 rows, shortlists them by their binary vectors in memory, and scores them with sqlite-vec."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from memory.core.vectors import Vectors
from memory.db.bulk import insert_rows
from memory.db.raw import fetch
from memory.index import cache, damage
from memory.index.binary import BinaryIndex, binarise
from memory.index.damage import decode
from memory.index.engine import PASSAGE_BITS, Mask, Quantised
from memory.models import Vector

_TABLE = Vector._meta.db_table
_PASSAGES_OF_EACH = (
    f"json_each(%s) AS wanted CROSS JOIN {_TABLE}"
    f" ON {_TABLE}.key BETWEEN wanted.value << {PASSAGE_BITS} AND ((wanted.value + 1) << {PASSAGE_BITS}) - 1"
)


def clear() -> None:
    fetch(f"DELETE FROM {_TABLE}")


def add(keys: Sequence[int], lines: Quantised) -> None:
    binary_vectors = binarise(lines)
    each = zip(keys, binary_vectors, lines, strict=True)
    insert_rows(Vector, [{"key": key, "signs": bits.tobytes(), "values": line.tobytes()} for key, bits, line in each])
    cache.after_commit(lambda index: _add_binary(index.binary, keys, binary_vectors))


def _add_binary(index: BinaryIndex, keys: Sequence[int], binary_vectors: NDArray[np.uint64]) -> None:
    with damage.watching(damage.Part.VECTORS):
        index.add(np.array(keys), binary_vectors)


def remove(rows: Collection[int]) -> None:
    spans = [(row << PASSAGE_BITS, (row + 1) << PASSAGE_BITS) for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(f"DELETE FROM {_TABLE} WHERE key >= %s AND key < %s", spans)
    cache.after_commit(lambda index: index.binary.remove(rows))


def load(rows: Iterable[int]) -> dict[int, Quantised]:
    passages: dict[int, list[bytes]] = {}
    for row, values in fetch(f'SELECT wanted.value, "values" FROM {_PASSAGES_OF_EACH}', [json.dumps(sorted(rows))]):
        passages.setdefault(row, []).append(values)
    return {row: decode(lines, np.int8) for row, lines in passages.items()}


def dimensions() -> int:
    return len(Vector.objects.values_list("values", flat=True).first() or b"")


def shortlist(query: Vectors, mask: Mask, count: int) -> list[int]:
    rows: list[int] = cache.get().binary.shortlist(query, mask, count).tolist()
    return rows


def distances(targets: Quantised, rows: Iterable[int]) -> list[Any]:
    columns = ", ".join(['vec_distance_cosine(vec_int8("values"), vec_int8(%s))'] * len(targets))
    sql = f"SELECT wanted.value, {columns} FROM {_PASSAGES_OF_EACH}"
    found = fetch(sql, [*(line.tobytes() for line in targets), json.dumps(sorted(rows))])
    return [line for line in found if None not in line]


def needs_building() -> bool:
    return False


def build() -> bool:
    return False
