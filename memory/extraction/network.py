"""The gate's small network, which reads the built-in model's token states."""

from dataclasses import dataclass

import numpy as np

from memory.core.vectors import Vectors, unit_rows

MAX_TOKENS = 40


@dataclass(frozen=True)
class Network:
    """Adds two scores: a linear one of the sentence's summary, and one of its runs of three tokens."""

    of_summary: Vectors
    of_token: Vectors
    token_bias: Vectors
    of_run: Vectors
    run_bias: Vectors
    of_pooled: Vectors

    def score(self, states: Vectors) -> float:
        tokens = np.maximum(without_topic(states) @ self.of_token.T + self.token_bias, 0)
        padded = np.pad(tokens, ((1, 1), (0, 0)))
        runs = np.hstack([padded[:-2], tokens, padded[2:]])
        hidden = tokens + np.maximum(runs @ self.of_run.T + self.run_bias, 0)
        pooled = np.concatenate([hidden.max(axis=0), hidden.mean(axis=0)])
        return float(summary(states) @ self.of_summary + pooled @ self.of_pooled)


def summary(states: Vectors) -> Vectors:
    """Return the mean state, and how the start mark, the first word and the end mark depart from it."""
    mean = states.mean(axis=0)
    return unit_rows(np.vstack([mean, states[[0, 1, -1]] - mean])).flatten()


def without_topic(states: Vectors) -> Vectors:
    """Weaken what all tokens share. It tells what a sentence is about, which says little of whether it will last."""
    weakened: Vectors = states[:MAX_TOKENS] - states.mean(axis=0) / 2
    return weakened
