"""Finds candidates by keyword, scored by how much of the query they cover."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from memory.index import keywords
from memory.index.catalog import Filter, keep_visible
from memory.index.engine import NO_LIMIT, Mask, Rows
from memory.index.terms import index_terms, plain
from memory.recall.weights import Weights

MIN_POPULATION = 32  # Among fewer memories, no word is known to be rare.
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass
class KeywordEvidence:
    """Holds each term's share of the query. Rare terms come with their rows; common ones are looked for in the text."""

    row_count: int
    rare_words: float = 0.0  # What the query's terms are worth, where one that a single memory has counts as 1.
    shares: dict[str, float] = field(default_factory=dict)
    rows_by_term: dict[str, Rows] = field(default_factory=dict)
    with_common_terms: Rows = field(default_factory=lambda: np.empty(0, np.int64))

    @property
    def common_terms(self) -> list[str]:
        return [term for term in self.shares if term not in self.rows_by_term]

    @property
    def common_share(self) -> float:
        return sum(self.shares[term] for term in self.common_terms)

    @property
    def unknown_codes(self) -> list[str]:
        """Return the query's terms, such as an error code or a port, that no memory has.

        Years are left out, since dates are rarely in the text.
        """
        absent = (term for term, rows in self.rows_by_term.items() if not len(rows))
        return [term for term in absent if any(map(str.isdigit, term)) and not _YEAR.fullmatch(term)]

    def coverage(self, rows: Sequence[int]) -> list[float]:
        """Return each row's share of the query, counting the rare terms alone."""
        covered: list[float] = self._by_row[rows].tolist()
        return covered

    def common_coverage(self, text: str) -> float:
        if not (common := self.common_terms):
            return 0.0
        # Stemming leaves a word's start alone, so most words need not be cut into terms at all.
        starts = re.compile("|".join(re.escape(term[:2]) for term in common), re.IGNORECASE)
        present = index_terms(" ".join(filter(starts.search, plain(text).split())))
        return sum(self.shares[term] for term in common if term in present)

    def best(self, count: int, among: Mask | None = None) -> set[int]:
        """Return the rows that cover most of the query, and those found by its common terms. Ties go to the newest."""
        rows, common = self._covered, self.with_common_terms
        if among is not None:
            rows, common = keep_visible(rows, among), keep_visible(common, among)
        if len(rows) > count:
            keys = self._by_row[rows] + rows * (1e-6 / self.row_count)
            rows = rows[np.argpartition(keys, -count)[-count:]]
        return {*rows.tolist(), *common.tolist()}

    @cached_property
    def _covered(self) -> Rows:
        return np.flatnonzero(self._by_row > 0)

    @cached_property
    def _by_row(self) -> NDArray[np.float32]:
        totals = np.zeros(self.row_count, np.float32)
        for term, rows in self.rows_by_term.items():
            totals[rows] += self.shares[term]
        return totals


def gather(terms: Sequence[str], wanted: Filter, mask: Mask, weights: Weights, *, prefix: str = "") -> KeywordEvidence:
    """Look up the query's terms and weight each by its rarity. `prefix` is a last word that may be unfinished."""
    partitions = partitions_for(wanted)
    population = int(np.count_nonzero(mask))
    # A cut by age alone is safe only when the partitions hold nothing that the filter hides.
    limit = NO_LIMIT if wanted.types or wanted.as_of or wanted.said_in else weights.common_term_rows
    evidence = KeywordEvidence(len(mask))
    for term, found in zip(terms, keywords.rows_with_each(terms, partitions, limit=limit), strict=True):
        rows = keep_visible(found, mask)
        if len(found) == limit:
            frequency = _extrapolated(rows, mask, population)
        else:
            if term == prefix:
                rows = np.union1d(rows, keep_visible(keywords.rows_starting_with(term, limit=limit), mask))
            evidence.rows_by_term[term], frequency = rows, len(rows)
        evidence.shares[term] = _rarity(frequency, population)
    total = sum(evidence.shares.values())
    evidence.rare_words = total / _rarity(1, max(population, MIN_POPULATION))
    evidence.shares = {term: rarity / total for term, rarity in evidence.shares.items()}
    if evidence.common_share > 0.5:  # Otherwise the rare terms find the better candidates.
        common = sorted(evidence.common_terms, key=lambda term: -evidence.shares[term])
        evidence.with_common_terms = keep_visible(_with_most_of(common, partitions, weights.by_keyword), mask)
    return evidence


def partitions_for(wanted: Filter) -> list[str]:
    states = (True, False) if wanted.as_of else (True,)
    return [keywords.partition(scope, current=current) for scope in wanted.scopes for current in states]


def _rarity(frequency: float, population: int) -> float:
    return math.log(1 + (population - frequency + 0.5) / (frequency + 0.5))


def _extrapolated(stretch: Rows, mask: Mask, population: int) -> float:
    """Estimate how many memories have a term, from its density in the middle half of the rows fetched.

    A few rows from elsewhere do not widen the middle half.
    """
    middle = np.sort(stretch)[len(stretch) // 4 : len(stretch) - len(stretch) // 4]
    span = int(np.count_nonzero(mask[middle[0] : middle[-1] + 1])) if len(middle) else 1
    return population * len(middle) / span


def _with_most_of(rarest_first: list[str], partitions: list[str], count: int) -> Rows:
    for size in range(min(len(rarest_first), 3), 0, -1):
        if len(rows := keywords.rows_with(rarest_first[:size], partitions, limit=count)):
            break
    return rows
