"""Holds what search filters on, as arrays indexed by a memory's row."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.core.days import end_of, start_of
from memory.core.vocabulary import MemoryType, Status
from memory.index.engine import Mask, Rows
from memory.models import Memory

FACETS = np.dtype(
    [
        ("row", "<i4"),
        ("scope", "<i4"),  # 0 for a row that is not indexed.
        ("type", "u1"),
        ("kind", "u1"),
        ("current", "?"),
        ("length", "<u2"),  # In distinct terms.
        ("thread", "<u4"),  # Shared by the memories of one source in one scope.
        ("valid_from", "<i8"),
        ("valid_to", "<i8"),
    ]
)
TYPE_CODES = {kind: code for code, kind in enumerate(MemoryType)}
OPEN_ENDED = np.iinfo(np.int64).max


class Kind(IntEnum):
    NOTE = 0
    LOOSE = 1  # A reference to a file outside git.
    IN_CHECKOUT = 2  # A reference to a file of a repository.


REFERENCES = (Kind.LOOSE, Kind.IN_CHECKOUT)


def kind_of(path: str, *, in_checkout: bool) -> Kind:
    if not path:
        return Kind.NOTE
    return Kind.IN_CHECKOUT if in_checkout else Kind.LOOSE


def microseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1_000_000)


@dataclass(frozen=True)
class Filter:
    scopes: Collection[int]
    types: Collection[MemoryType] = ()
    as_of: datetime | None = None
    kinds: Collection[Kind] = ()
    said_in: Sequence[tuple[date, date]] = ()  # The first and last of the user's days, for each span in order.
    rows: Collection[int] | None = None  # Only these, for a condition that the catalog has no column for.

    def admits(self, memory: Memory) -> bool:
        statuses = (Status.ACTIVE, Status.SUPERSEDED) if self.as_of else (Status.ACTIVE,)
        return memory.scope_id in self.scopes and memory.status in statuses


class Catalog:
    """Holds one array for each facet.

    Readers take no lock: a change replaces `columns` whole or writes single cells.
    """

    def __init__(self) -> None:
        self.columns: dict[str, NDArray[Any]] = {name: np.zeros(1, FACETS[name]) for name in FACETS.names or ()}
        del self.columns["row"]

    def put(self, facets: NDArray[np.void]) -> None:
        size = len(self.columns["scope"])
        if (needed := int(facets["row"].max(initial=0)) + 1) > size:
            extra = needed - size + max(needed // 16, 256)
            self.columns = {name: np.pad(column, (0, extra)) for name, column in self.columns.items()}
        for name, column in self.columns.items():
            column[facets["row"]] = facets[name]

    def remove(self, rows: Collection[int]) -> None:
        scope = self.columns["scope"]
        scope[[row for row in rows if row < len(scope)]] = 0

    def visible(self, wanted: Filter) -> Mask:
        columns = self.columns
        mask = _is_any(columns["scope"], wanted.scopes)
        if wanted.types:
            mask &= _is_any(columns["type"], [TYPE_CODES[kind] for kind in wanted.types])
        if wanted.kinds:
            mask &= _is_any(columns["kind"], wanted.kinds)
        if wanted.said_in:
            mask &= np.logical_or.reduce([_is_said_in(columns["valid_from"], *span) for span in wanted.said_in])
        if wanted.rows is not None:
            mask &= np.isin(np.arange(len(mask)), list(wanted.rows))
        if wanted.as_of is None:
            mask &= columns["current"]
        else:
            moment = microseconds(wanted.as_of)
            mask &= (columns["valid_from"] <= moment) & (moment < columns["valid_to"])
        return mask


def keep_visible(rows: Rows, mask: Mask) -> Rows:
    """Return the rows that the mask allows. Rows written since the mask was made lie past its end, and are left out."""
    rows = rows[rows < len(mask)]
    return rows[mask[rows]]


def _is_any(column: NDArray[Any], values: Collection[int]) -> Mask:
    mask = np.zeros(len(column), np.bool_)
    for value in values:
        mask |= column == int(value)  # An enum would make numpy widen the whole column.
    return mask


def _is_said_in(said: NDArray[np.int64], first: date, last: date) -> Mask:
    """A date with no time is stored as midnight in UTC. It keeps its day, though to the west that is the day before."""
    opening, closing = (microseconds(datetime.combine(day, time.min, UTC)) for day in (first, last))
    day_after = closing + timedelta(days=1) // timedelta(microseconds=1)
    is_within = (said >= microseconds(start_of(first))) & (said <= microseconds(end_of(last)))
    inside: Mask = (is_within | (said == opening)) & (said != day_after)
    return inside
