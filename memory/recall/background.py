"""Estimates how well a memory that does not answer a query can be expected to match it."""

import math
from collections.abc import Iterable
from statistics import fmean

from memory.recall.weights import Weights

# The best two may be answers. Those just behind them show what merely being on the subject scores.
RUNNERS_UP = slice(2, 10)
# With too few memories to measure, these stand in.
USUAL_MEAN, USUAL_RUNNER_UP = 0.1, 0.15
SMALL_POPULATION = 50


def background(matches: Iterable[float], mean_cosine: float | None, population: int, weights: Weights) -> float:
    """Average the query's likeness to all the memories and to its runners-up.

    The best of many memories matches better by chance than the best of a few, so their number adds to it.
    """
    ranked = sorted(matches, reverse=True)[: RUNNERS_UP.stop]
    ranked += [USUAL_RUNNER_UP] * (RUNNERS_UP.stop - len(ranked))
    mean = USUAL_MEAN if mean_cosine is None else mean_cosine
    chance = weights.population * math.log(max(population / SMALL_POPULATION, 1))
    return (mean + fmean(ranked[RUNNERS_UP])) / 2 + chance
