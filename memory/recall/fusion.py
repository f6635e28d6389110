"""Combines meaning and keywords into one score."""

from memory.recall.by_meaning import Likeness
from memory.recall.score import Score
from memory.recall.weights import Weights


def fuse(likeness: Likeness | None, coverage: float, *, is_own_project: bool, weights: Weights) -> Score:
    """Score a candidate's meaning. A memory with no vector yet is taken to mean about what its words suggest."""
    likeness = likeness or Likeness(cosine=coverage / 2, typicality=0.0)
    return Score(
        cosine=likeness.cosine,
        coverage=coverage,
        meaning=likeness.cosine - weights.typicality * likeness.typicality,
        subject=weights.own_project if is_own_project else 0.0,
    )


def keyword_score(coverage: float, rare_words: float, *, is_turn: bool, weights: Weights) -> float:
    """Score a share of a query that is worth `rare_words` in all.

    One shared word is often chance, and counts for little. Several, or nearly all of a short query, are not.
    """
    linear = weights.rare_word * rare_words + (weights.turn_keywords if is_turn else 0.0)
    return linear * coverage + weights.whole_query * coverage**3
