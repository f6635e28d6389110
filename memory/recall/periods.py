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
    days: Days
    rest: str  # The question without the period.

    @property
    def end(self) -> datetime:
        return end_of(self.days.last)

    def __str__(self) -> str:
        first, last = self.days.first, self.days.last
        if first == BEGINNING:
            return f"up to {last}"
        return f"on {first}" if first == last else f"from {first} to {last}"

    def is_named_by(self, memory: Memory) -> bool:
        """Say whether a memory speaks of this period, whenever it was said."""
        named = (_days_of(match, day_of(memory.valid_from)) for match in _PERIOD.finditer(memory.content))
        return any(days and days.first != BEGINNING and days.overlaps(self.days) for days in named)


def period_in(query: str, today: date) -> Period | None:
    """Return the first period that the query names, unless it lies ahead."""
    for match in _PERIOD.finditer(query) if _MAY_HAVE_ONE.search(query) else ():
        if (days := _days_of(match, today)) and days.first <= min(today, days.last):
            rest = f"{query[: match.start()]} {query[match.end() :]}".strip()
            return Period(days, rest if any(map(str.isalnum, query_terms(rest))) else query)
    return None


def _days_of(match: re.Match[str], today: date) -> Days | None:
    days = days_named(match["end"] or match["edge"] or match["within"] or match["bare"], today)
    if days is None:
        return None
    if match["start"]:
        start = days_named(match["start"], days.last)
        return start and Days(start.first, days.last)
    if match["other"] and (other := days_named(match["other"], today)):
        if re.search(r"\d{4}", match["other"]):  # In "May or June 2024", the year is for both.
            days = days_named(match["within"], other.last) or days
        return Days(min(days.first, other.first), max(days.last, other.last))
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
