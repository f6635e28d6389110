"""Finds the memories of the same scope that a memory may duplicate or correct."""

import numpy as np

from memory.core.vectors import Vectors, unit_rows
from memory.core.vocabulary import MemoryType, Relation, Status
from memory.index import cache, damage, vectors
from memory.index.catalog import Filter, Kind
from memory.index.engine import Mask
from memory.index.terms import query_terms
from memory.models import Edge, Memory
from memory.recall import by_keyword
from memory.recall.weights import WEIGHTS

SHORTLIST = 48
BY_MEANING = 6
BY_KEYWORD = 4
MIN_COSINE = 0.3
MAX_EXACT_DUPLICATES = 8
_LASTING_TYPES = [kind for kind in MemoryType if kind != MemoryType.EPISODE]


def around(memory: Memory, *, newest_row: int | None) -> dict[str, float | None]:
    """Return the neighbours' ids, nearest first, each with its cosine where both have vectors.

    Only notes are neighbours. An episode's only neighbours are its exact duplicates.
    """
    others = Memory.objects.filter(status=Status.ACTIVE, path="").exclude(row=memory.row)
    rows = set(others.filter(fingerprint=memory.fingerprint).values_list("row", flat=True)[:MAX_EXACT_DUPLICATES])
    cosines: dict[int, float] = {}
    if memory.type != MemoryType.EPISODE:
        wanted = Filter([memory.scope_id])
        mask = cache.get().catalog.visible(Filter(wanted.scopes, _LASTING_TYPES, kinds=[Kind.NOTE]))
        mask[memory.row : memory.row + 1] = False
        if newest_row:
            mask[newest_row + 1 :] = False
        rows |= _sharing_words(memory, wanted, mask) | _correcting_the_same(memory)
        with damage.watching(damage.Part.VECTORS):
            if (vector := _vector_of(memory)) is not None:
                shortlist = vectors.shortlist(vector, mask, SHORTLIST)
                cosines = vectors.cosines(vector, {*shortlist, *rows})
        nearest = sorted(cosines, key=lambda row: -cosines[row])[:BY_MEANING]
        rows.update(row for row in nearest if cosines[row] >= MIN_COSINE)
    # Fetched by row alone, or the planner would walk the whole scope.
    found = Memory.objects.filter(row__in=rows).values_list("row", "id", "scope_id")
    ids = {row: memory_id for row, memory_id, scope in found if scope == memory.scope_id}
    return {ids[row]: cosines.get(row) for row in sorted(ids, key=lambda row: (-cosines.get(row, 0), row))}


def _vector_of(memory: Memory) -> Vectors | None:
    passages = vectors.load([memory.row]).get(memory.row)
    return None if passages is None else unit_rows(passages[:1].astype(np.float32))[0]


def _sharing_words(memory: Memory, wanted: Filter, mask: Mask) -> set[int]:
    with damage.watching(damage.Part.KEYWORDS):
        if mask.any() and (terms := query_terms(memory.content)):
            return set(by_keyword.gather(terms, wanted, mask, WEIGHTS).best(BY_KEYWORD))
    return set()


def _correcting_the_same(memory: Memory) -> set[int]:
    corrected = [edge.target for edge in memory.edges.all() if edge.relation == Relation.SUPERSEDES]
    incoming = Edge.objects.filter(target__in=corrected).values_list("memory_id", "relation")
    return {row for row, relation in incoming if relation == Relation.SUPERSEDES} - {memory.row}
