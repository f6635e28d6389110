"""Finds the period that a question asks about."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from memory.core.days import day_of, end_of
from memory.index.terms import query_terms
from memory.models import Memory
from memory.recall.dates import CLEAR_DAYS, DAYS, Days, days_named

BEGINNING = date(1970, 1, 1)
_EVENT = r"(?:(?:[\w'-]{1,30} ){1,4}?(?:of|on|in) )?"  # As in "before the migration of 3 June".
_PERIOD = re.compile(
    rf"(?<![\w./-])(?:(?:between|from) (?P<start>{DAYS}) (?:and|to|until) (?P<end>{DAYS})"
    rf"|(?P<side>before|after|since) {_EVENT}(?P<edge>{DAYS})(?:,? (?:and |but )?before (?P<limit>{DAYS}))?"
    rf"|(?:in|on|during|from|over) (?:the )??(?P<within>{DAYS})(?: (?:or|and) (?:in |on )?(?P<other>{DAYS}))?"
    rf"|(?<!until )(?:the )??(?P<bare>{CLEAR_DAYS})(?!['’]s))",
    re.IGNORECASE,
)
_MAY_HAVE_ONE = re.compile(
    r"\d|day|week|month|quarter|year|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE
)


@dataclass(frozen=True)
class Period:
    spans: tuple[Days, ...]  # In order. "In May or July" has two.
    rest: str  # The question without the period.

    @property
    def end(self) -> datetime:
        return end_of(self.spans[-1].last)

    def __str__(self) -> str:
        return " or ".join(map(_worded, self.spans))

    def is_named_by(self, memory: Memory) -> bool:
        """Say whether a memory speaks of this period, whenever it was said."""
        said = day_of(memory.valid_from)
        named = (days for match in _PERIOD.finditer(memory.content) for days in _spans_of(match, said))
        return any(days.first != BEGINNING and any(map(days.overlaps, self.spans)) for days in named)


def period_in(query: str, today: date) -> Period | None:
    """Return the first period that the query names, unless it lies ahead."""
    for match in _PERIOD.finditer(query) if _MAY_HAVE_ONE.search(query) else ():
        if spans := tuple(days for days in _spans_of(match, today) if days.first <= min(today, days.last)):
            rest = f"{query[: match.start()]} {query[match.end() :]}".strip()
            return Period(spans, rest if any(map(str.isalnum, query_terms(rest))) else query)
    return None


def _worded(days: Days) -> str:
    if days.first == BEGINNING:
        return f"up to {days.last}"
    return f"on {days.first}" if days.first == days.last else f"from {days.first} to {days.last}"


def _spans_of(match: re.Match[str], today: date) -> list[Days]:
    if (days := _days_of(match, today)) is None:
        return []
    if not match["other"] or (other := days_named(match["other"], today)) is None:
        return [days]
    if re.search(r"\d{4}", match["other"]):  # In "May or June 2024", the year is for both.
        days = days_named(match["within"], other.last) or days
    earlier, later = sorted((days, other), key=lambda each: each.first)
    is_one_span = later.first <= earlier.last + timedelta(1)
    return [Days(earlier.first, max(earlier.last, later.last))] if is_one_span else [earlier, later]


def _days_of(match: re.Match[str], today: date) -> Days | None:
    days = days_named(match["end"] or match["edge"] or match["within"] or match["bare"], today)
    if days is None:
        return None
    if match["start"]:
        start = days_named(match["start"], days.last)
        return start and Days(start.first, days.last)
    latest = today
    if match["limit"] and (limit := days_named(match["limit"], today)):
        latest = limit.first - timedelta(1)
        if days.first > latest:  # As "after November and before February" is in December.
            days = days_named(match["edge"], latest) or days
    return {
        "before": Days(BEGINNING, days.first - timedelta(1)),
        # What was said on the day of an event may have come after it.
        "after": Days(days.last if days.first == days.last else days.last + timedelta(1), latest),
        "since": Days(days.first, latest),
    }.get((match["side"] or "").casefold(), days)
