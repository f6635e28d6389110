"""The memories nearest to a stored one, within its own scope."""

from dataclasses import dataclass

import numpy as np

from memory.embedding.base import unit_rows
from memory.index import damage, resident, vectors
from memory.index.catalog import Filter
from memory.models import Memory

SHORTLIST = 48
# Below this, two memories rarely speak of the same thing.
SIMILAR_COSINE = 0.6
SHOWN = 3


@dataclass(frozen=True)
class Neighbour:
    memory: Memory
    cosine: float


def nearest(memory: Memory, *, count: int, floor: float) -> list[Neighbour]:
    """Active ones, nearest first. Empty while the memory has no vector."""
    cosines: dict[int, float] = {}
    wanted = Filter([memory.scope_id])
    with damage.watching(damage.Part.VECTORS):
        if (own := vectors.load([memory.row]).get(memory.row)) is not None:
            index, vector = resident.get(), unit_rows(own[:1].astype(np.float32))[0]
            rows = index.signs.shortlist(vector, index.catalog.visible(wanted), SHORTLIST).tolist()
            cosines = vectors.cosines(vector, set(rows) - {memory.row})
    rows = sorted((row for row in cosines if cosines[row] >= floor), key=lambda row: -cosines[row])[:count]
    found = Memory.objects.select_related("scope").in_bulk(rows)
    return [Neighbour(found[row], cosines[row]) for row in rows if row in found and wanted.admits(found[row])]


def similar_to(memory_id: str) -> list[Memory]:
    """What a new note may repeat or correct, for its author to settle."""
    memory = Memory.objects.filter(id=memory_id).first()
    return [near.memory for near in nearest(memory, count=SHOWN, floor=SIMILAR_COSINE)] if memory else []
