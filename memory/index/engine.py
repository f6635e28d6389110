"""What a database must provide for search. `memory.index.sqlite` and `memory.index.postgres` each do."""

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
    """A shelf is a suffix on each of a document's terms, and a query names the shelves that it may see."""

    def create(self) -> None:
        """Start empty, whatever state the old table is in."""

    def add(self, documents: Iterable[tuple[int, Iterable[str], str]]) -> None:
        """Each document is a row, its terms and its shelf."""

    def remove(self, rows: Collection[int]) -> None: ...

    def rows_with_all(self, terms: Sequence[str], partitions: Sequence[str], limit: int) -> Rows:
        """The newest rows that have all of the terms."""

    def rows_with_each(self, terms: Sequence[str], partitions: Sequence[str], limit: int) -> list[Rows]:
        """For each term, its rows. Past the limit, a stretch of them that were written about the same time."""

    def rows_starting_with(self, prefix: str, *, limit: int) -> Rows:
        """On any shelf; for a word that is still being typed."""

    def compact(self) -> None:
        """Drop what deleted rows left in the index."""


class VectorEngine(Protocol):
    def clear(self) -> None: ...

    def add(self, keys: Sequence[int], lines: Quantised) -> None: ...

    def remove(self, rows: Collection[int]) -> None: ...

    def load(self, rows: Iterable[int]) -> dict[int, Quantised]:
        """A line per passage, for each row that has any."""

    def dimensions(self) -> int:
        """0 while there are no vectors."""

    def shortlist(self, query: Vectors, mask: Mask, count: int) -> list[int]:
        """The visible rows that are likely nearest. All of them, if there are few."""

    def distances(self, targets: Quantised, rows: Iterable[int]) -> list[tuple[Any, ...]]:
        """For each passage that is not all zeros: its row, then its cosine distance to each target."""

    def needs_building(self) -> bool:
        """Whether `build` has anything to do."""

    def build(self) -> bool:
        """Makes whatever speeds up `shortlist`, once the vectors are there. Returns whether it did."""
