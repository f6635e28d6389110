"""Combines meaning and keywords into one score."""

from memory.recall.by_meaning import Likeness
from memory.recall.score import Score
from memory.recall.weights import Weights


def fuse(likeness: Likeness | None, coverage: float, *, is_own_project: bool, weights: Weights) -> Score:
    """Score a candidate. A memory with no vector yet is taken to mean about what its words suggest."""
    likeness = likeness or Likeness(cosine=coverage / 2, typicality=0.0)
    score = Score(
        cosine=likeness.cosine,
        meaning=likeness.cosine - weights.typicality * likeness.typicality,
        subject=weights.own_project if is_own_project else 0.0,
    )
    add_coverage(score, coverage, weights)
    return score


def add_coverage(score: Score, coverage: float, weights: Weights) -> None:
    score.coverage += coverage
    score.keywords = weights.keywords * score.coverage**weights.keyword_curve
