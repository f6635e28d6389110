"""Passes score along the graph: to a memory's neighbours in its source, and across explicit relations."""

from collections import defaultdict
from collections.abc import Mapping

from memory.database import fetch
from memory.index.catalog import TYPE_CODES, Catalog, Mask
from memory.models import Edge, Memory
from memory.recall.weights import Weights
from memory.vocabulary import MemoryType, Relation


def spread(seeds: Mapping[int, float], catalog: Catalog, mask: Mask, weights: Weights) -> dict[int, float]:
    """What each row gains from the seeds next to it."""
    gains: dict[int, float] = defaultdict(float)
    for row, strength in seeds.items():
        # An episode is a fragment of a conversation. Other memories stand alone, whatever was written beside them.
        if catalog.columns["type"][row] == TYPE_CODES[MemoryType.EPISODE]:
            before, after = catalog.neighbours(row, mask, each_side=2)
            for side, weight in ((before, weights.previous_turn), (after, weights.next_turn)):
                for distance, neighbour in enumerate(side, 1):
                    gains[neighbour] += strength * weight / distance
    by_relation: dict[int, float] = defaultdict(float)
    for start, end in _relations(list(seeds)):
        for giver, taker in ((start, end), (end, start)):
            if giver in seeds and taker < len(mask) and mask[taker]:
                by_relation[taker] = max(by_relation[taker], seeds[giver] * weights.related)
    for row, gain in by_relation.items():
        gains[row] += gain
    return gains


def _relations(rows: list[int]) -> list[tuple[int, int]]:
    edges, memories, marks = Edge._meta.db_table, Memory._meta.db_table, ",".join(["%s"] * len(rows))
    both_ends = (
        f"SELECT edge.memory_id, target.row FROM {edges} edge JOIN {memories} target ON target.id = edge.target"
        " WHERE edge.relation != %s AND"
    )
    sql = f"{both_ends} edge.memory_id IN ({marks}) UNION {both_ends} target.row IN ({marks})"
    return fetch(sql, [Relation.SUPERSEDES.value, *rows] * 2)
