"""Ranks hits by relevance first, then by confidence, importance and recency."""

from collections.abc import Container
from datetime import datetime

from memory.models import Memory
from memory.recall.score import Hit
from memory.recall.weights import Weights


def rank(hits: list[Hit], outdated_rows: Container[int], now: datetime, weights: Weights) -> list[Hit]:
    for hit in hits:
        hit.score.standing = _prior(hit.memory, now, weights)
        if hit.memory.row in outdated_rows:
            hit.score.outdated = -weights.outdated * max(hit.score.relevance, 0)
    return sorted(hits, key=lambda hit: (-hit.score.total, -hit.memory.row))


def _prior(memory: Memory, now: datetime, weights: Weights) -> float:
    """Return the part of a score that does not depend on the query."""
    age_days = max((now - memory.valid_from).days, 0)
    freshness: float = 0.5 ** (age_days / weights.recency_half_life_days)
    return (
        weights.confidence * memory.confidence
        + weights.importance * memory.importance
        + (weights.pinned if memory.pinned else 0.0)
        + weights.recency * freshness
    )
