"""Finds candidates by meaning: shortlisted by the vector index, then scored exactly."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from memory.core.vectors import Vectors, unit_rows
from memory.index import vectors
from memory.index.cache import IndexCache
from memory.index.catalog import Filter, Kind
from memory.index.damage import decode
from memory.index.engine import Mask
from memory.recall.weights import Weights

SMALL_STORE = 5000
# Fewer memories than this say nothing about what is typical of their scope.
MIN_SAMPLE = 32
MAX_SAMPLE = 400


@dataclass(frozen=True, slots=True)
class Likeness:
    cosine: float
    typicality: float  # Its likeness to the average memory in view, less the usual amount of that.


def candidates(query: Vectors, mask: Mask, k: int, weights: Weights) -> list[int]:
    """Shortlist the rows nearest to the query.

    The list grows with the store, since the index then cannot tell more of them from the true nearest.
    """
    growth = max(int(np.count_nonzero(mask)) / SMALL_STORE, 1) ** (1 / 3)
    return vectors.shortlist(query, mask, max(int(weights.by_meaning * growth), 3 * k))


def likeness(query: Vectors, centre: Vectors | None, rows: Collection[int]) -> dict[int, Likeness]:
    """Measure the cosine and typicality of each of the rows that has vectors."""
    length = 0.0 if centre is None else float(np.linalg.norm(centre))
    measured = vectors.cosines_to_each(np.stack([query] if centre is None else [query, centre]), rows)
    return {row: Likeness(cosines[0], length * (cosines[-1] - length)) for row, cosines in measured.items()}


def centre_of(index: IndexCache, wanted: Filter, kinds: tuple[Kind, ...], population: int) -> Vectors | None:
    """Return the mean vector of an even sample of these kinds, taken again once their number has moved by a quarter.

    `population` is how many of them pass the filter.
    """
    key, every = (frozenset(wanted.scopes), kinds), Filter(wanted.scopes, kinds=kinds)
    if wanted.types or wanted.as_of or wanted.said_in:
        population = int(np.count_nonzero(index.catalog.visible(every)))
    if (kept := index.centres.get(key)) and abs(population - kept[0]) <= kept[0] // 4:
        return kept[1]
    if population < MIN_SAMPLE:
        return None
    rows = np.flatnonzero(index.catalog.visible(every))
    sampled = rows[:: len(rows) // MAX_SAMPLE + 1]
    sample = vectors.load(map(int, sampled))
    if len(sample) < max(MIN_SAMPLE, len(sampled) // 2):
        return None
    firsts = decode([lines[0].tobytes() for lines in sample.values()], np.int8)
    centre: Vectors = unit_rows(firsts.astype(np.float32)).mean(axis=0)
    index.centres[key] = population, centre
    return centre
