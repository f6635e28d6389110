"""Finds the memories nearest to a stored one, within its own scope."""

import numpy as np

from memory.core.vectors import unit_rows
from memory.index import cache, damage, vectors
from memory.index.catalog import Filter, Kind
from memory.models import Memory
from memory.recall.rows import memories_at, memories_with_ids

SHORTLIST = 16
# Below this, two memories rarely speak of the same thing.
SIMILAR_COSINE = 0.6
SHOWN = 3


def similar_to(memory_id: str) -> list[Memory]:
    """Return the memories that a new note may duplicate or correct, for its author to settle.

    The list is empty while the note has no vector.
    """
    if not (found := memories_with_ids([memory_id])):
        return []
    [memory] = found
    cosines: dict[int, float] = {}
    wanted = Filter([memory.scope_id], kinds=[Kind.NOTE])
    with damage.watching(damage.Part.VECTORS):
        if (own := vectors.load([memory.row]).get(memory.row)) is not None:
            vector = unit_rows(own[:1].astype(np.float32))[0]
            rows = vectors.shortlist(vector, cache.get().catalog.visible(wanted), SHORTLIST)
            cosines = vectors.cosines(vector, set(rows) - {memory.row})
    near = filter(wanted.admits, memories_at([row for row in cosines if cosines[row] >= SIMILAR_COSINE]))
    nearest = sorted(near, key=lambda other: -cosines[other.row])[:SHOWN]
    for other in nearest:
        other.scope = memory.scope
    return nearest
