"""One score from meaning and keywords."""

from collections.abc import Mapping

from memory.recall.score import Score
from memory.recall.weights import Weights


def fuse(cosines: Mapping[int, float], coverage: Mapping[int, float], weights: Weights) -> dict[int, Score]:
    """Scores each row of `coverage`. One that has no vector yet is taken to mean about what its words suggest."""
    return {
        row: Score(
            cosine=cosines.get(row, 0.0),
            coverage=covered,
            meaning=cosines.get(row, covered / 2),
            keywords=weights.keywords * covered,
        )
        for row, covered in coverage.items()
    }


def add_coverage(score: Score, covered: float, weights: Weights) -> None:
    score.coverage += covered
    score.keywords += weights.keywords * covered
