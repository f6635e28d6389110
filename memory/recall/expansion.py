"""Passes score across explicit relations."""

from collections import defaultdict
from collections.abc import Mapping

from memory.core.vocabulary import Relation
from memory.db.raw import fetch
from memory.index.engine import Mask
from memory.models import Edge, Memory
from memory.recall.score import Score
from memory.recall.weights import Weights


def seeds_of(scores: Mapping[int, Score], weights: Weights) -> dict[int, float]:
    """Return the best matches, each with the strength that it passes on."""
    strengths = [(score.fit, row) for row, score in scores.items()]
    best = sorted(strengths, reverse=True)[: weights.seeds]
    noise = weights.seed_floor * best[-1][0] if best else 0.0
    return {row: max(strength - noise, 0.0) for strength, row in best}


def pass_to_related(seeds: Mapping[int, float], mask: Mask, weights: Weights) -> dict[int, float]:
    """Pass score from the seeds to the memories linked to them.

    A memory gains from its strongest link alone, so that a hub does not win by its number of links.
    """
    gains: dict[int, float] = defaultdict(float)
    for start, end in _relations(list(seeds)) if seeds else ():
        for giver, taker in ((start, end), (end, start)):
            if giver in seeds and taker < len(mask) and mask[taker]:
                gains[taker] = max(gains[taker], seeds[giver] * weights.related)
    return gains


def _relations(rows: list[int]) -> list[tuple[int, int]]:
    edges, memories, marks = Edge._meta.db_table, Memory._meta.db_table, ",".join(["%s"] * len(rows))
    both_ends = (
        f"SELECT edge.memory_id, target.row FROM {edges} edge JOIN {memories} target ON target.id = edge.target"
        " WHERE edge.relation != %s AND"
    )
    sql = f"{both_ends} edge.memory_id IN ({marks}) UNION {both_ends} target.row IN ({marks})"
    return fetch(sql, [Relation.SUPERSEDES.value, *rows] * 2)
