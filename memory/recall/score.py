"""Defines a search hit and the parts of its score."""

from dataclasses import dataclass

from memory.models import Memory


@dataclass(slots=True)
class Score:
    """Explains why a memory ranks where it does. The raw measures come first; the weighted parts add up to `total`."""

    cosine: float = 0.0
    coverage: float = 0.0
    background: float = 0.0  # The `fit` to expect of a memory of its kind that is no answer.

    meaning: float = 0.0
    keywords: float = 0.0
    subject: float = 0.0  # Whose it is: this project's, the named speaker's or the named period's.
    graph: float = 0.0
    standing: float = 0.0  # The prior: confidence, importance, pinning and recency.
    outdated: float = 0.0  # Negative, when the code has moved on.

    @property
    def match(self) -> float:
        """Return how well the memory's own text fits the query, before any adjustment."""
        return self.cosine + self.keywords

    @property
    def fit(self) -> float:
        return self.meaning + self.keywords

    @property
    def strength(self) -> float:
        """Return how far the memory stands out, which can be compared across queries, kinds and stores."""
        return self.fit - self.background

    @property
    def relevance(self) -> float:
        return self.meaning + self.keywords + self.subject + self.graph

    @property
    def total(self) -> float:
        return self.relevance + self.standing + self.outdated


@dataclass(frozen=True)
class Hit:
    memory: Memory
    score: Score
