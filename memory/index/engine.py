"""Defines what a database must provide for search. `memory.index.sqlite` and `memory.index.postgres` implement it."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from memory.core.vectors import Vectors

Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]
Quantised = NDArray[np.int8]

# A vector's key is its memory's row, then the passage's number in this many bits.
PASSAGE_BITS = 8
NO_LIMIT = -1


class KeywordEngine(Protocol):
    """Stores and finds terms.

    A partition is a suffix on each of a document's terms, and a query names the partitions that it may see.
    """

    def create(self) -> None:
        """Start empty, whatever state the old table is in."""

    def add(self, documents: Iterable[tuple[int, Iterable[str], str]]) -> None:
        """Index documents, each given as a row, its terms and its partition."""

    def remove(self, rows: Collection[int]) -> None: ...

    def rows_with_all(self, terms: Sequence[str], partitions: Sequence[str], limit: int) -> Rows:
        """Return the newest rows that have all of the terms."""

    def rows_with_each(self, terms: Sequence[str], partitions: Sequence[str], limit: int) -> list[Rows]:
        """Return each term's rows. Past the limit, return a run of them that were written at about the same time."""

    def rows_starting_with(self, prefix: str, *, limit: int) -> Rows:
        """Return the rows, in any partition, with a term that starts with a word that is still being typed."""

    def compact(self) -> None:
        """Drop what deleted rows left in the index."""


class VectorEngine(Protocol):
    def clear(self) -> None: ...

    def add(self, keys: Sequence[int], lines: Quantised) -> None: ...

    def remove(self, rows: Collection[int]) -> None: ...

    def load(self, rows: Iterable[int]) -> dict[int, Quantised]:
        """Return the vectors of each row that has any, one per passage."""

    def dimensions(self) -> int:
        """Return the vectors' size, or 0 while there are none."""

    def shortlist(self, query: Vectors, mask: Mask, count: int) -> list[int]:
        """Return the visible rows that are likely nearest, or all of them if there are few."""

    def distances(self, targets: Quantised, rows: Iterable[int]) -> list[tuple[Any, ...]]:
        """Return, for each passage that is not all zeros, its row and then its cosine distance to each target."""

    def needs_building(self) -> bool:
        """Say whether `build` has anything to do."""

    def build(self) -> bool:
        """Build whatever speeds up `shortlist`, once the vectors are there, and return whether it did."""
