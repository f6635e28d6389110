"""Relevance first; then how far a memory is trusted, how much it matters, and how fresh it is."""

from collections.abc import Container
from datetime import datetime

from memory.models import Memory
from memory.recall.score import Hit
from memory.recall.weights import Weights


def rank(hits: list[Hit], outdated_rows: Container[int], now: datetime, weights: Weights) -> list[Hit]:
    for hit in hits:
        hit.score.standing = standing(hit.memory, now, weights)
        if hit.memory.row in outdated_rows:
            hit.score.outdated = -weights.outdated * max(hit.score.relevance, 0)
    return sorted(hits, key=lambda hit: (-hit.score.total, -hit.memory.row))


def standing(memory: Memory, now: datetime, weights: Weights) -> float:
    age_days = max((now - memory.valid_from).days, 0)
    freshness: float = 0.5 ** (age_days / weights.recency_half_life_days)
    return (
        weights.confidence * memory.confidence
        + weights.importance * memory.importance
        + weights.pinned * memory.pinned
        + weights.recency * freshness
    )
