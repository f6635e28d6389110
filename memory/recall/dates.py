"""Reads the days that English text names, such as "3 June", "May 2026" or "last week"."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "few": 4, "ten": 10}
_LENGTHS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}

_MONTH = rf"(?:{'|'.join(_MONTHS)}|sept|{'|'.join(name[:3] for name in _MONTHS)})"
_DAY, _YEAR = r"\d{1,2}(?:st|nd|rd|th)?", r"(?:19|20)\d\d"
_COUNT, _UNIT = rf"(?:\d{{1,3}}|{'|'.join(_COUNTS)})", rf"(?:{'|'.join(_LENGTHS)})"
_END = r"(?![\w/-]|[.:]\w)"  # Not the start of a version, a path or a longer number.

# Patterns for callers to build on, without regard to case. The first needs no preposition to be read as a time.
CLEAR_DAYS = (
    rf"(?:{_YEAR}-\d\d-\d\d|{_DAY} (?:of )?{_MONTH}(?:,? {_YEAR})?|{_MONTH} {_DAY}(?:,? {_YEAR})?|{_MONTH},? {_YEAR}"
    rf"|yesterday|today|(?:last|past) {_COUNT} {_UNIT}s?|{_COUNT} {_UNIT}s? ago|(?:last|this|past) (?:week|month|year)"
    rf"|last (?:{'|'.join(_WEEKDAYS)}|{_MONTH})){_END}"
)
# "May" and a year count only at the end of a clause: not in "passing through may fail" or "in 2000 ms".
_DOUBTFUL = rf"(?:may|{_YEAR})(?! (?!(?:and|to|until|when|because|what|did|we|about|for|on|in|with)\b)\w)"
DAYS = rf"(?:{CLEAR_DAYS}|(?:{_YEAR}-\d\d|{_DOUBTFUL}|(?!may){_MONTH}|tomorrow|{'|'.join(_WEEKDAYS)}){_END})"


@dataclass(frozen=True)
class Days:
    first: date
    last: date

    def overlaps(self, other: "Days") -> bool:
        return self.first <= other.last and other.first <= self.last


def days_named(phrase: str, today: date, *, ahead: bool = False) -> Days | None:
    """Read a match of `DAYS`, or return None for a day that does not exist.

    One without a year or a week is the latest such up to today, or with `ahead` the next.
    """
    words = re.findall(r"\d+|[a-z]+", phrase.casefold())
    try:
        return _relative(words, today, ahead) or _on_calendar(words, today, ahead)
    except ValueError:
        return None


def _relative(words: list[str], today: date, ahead: bool) -> Days | None:
    if (offset := {"yesterday": -1, "today": 0, "tomorrow": 1}.get(words[0])) is not None:
        return _unit_around(today + timedelta(offset), "day")
    if words[-1] in _WEEKDAYS:
        forward = (_WEEKDAYS.index(words[-1]) - today.weekday()) % 7
        is_next = words[0] != "last" and (ahead or not forward)
        return _unit_around(today + timedelta(forward if is_next else forward - 7), "day")
    unit = next((word.removesuffix("s") for word in words if word.removesuffix("s") in _LENGTHS), None)
    if unit is None:
        return None
    count = next((_COUNTS.get(word) or int(word) for word in words if word in _COUNTS or word.isdigit()), None)
    earlier = today - _LENGTHS[unit] * (count or 1)
    if words[0] == "this":
        return _unit_around(today, unit)
    if words[-1] == "ago" or (words[0] == "last" and count is None):
        return _unit_around(earlier, unit)
    return Days(earlier, today)


def _on_calendar(words: list[str], today: date, ahead: bool) -> Days:
    numbers = [int(word) for word in words if word.isdigit()]
    year = next((number for number in numbers if number > 99), None)
    named = [place for word in words for place, name in enumerate(_MONTHS, 1) if name[:3] == word[:3]]
    month_and_day = [*named, *(number for number in numbers if number != year)]
    unit = ("year", "month", "day")[len(month_and_day)]
    month, day = [*month_and_day, 1, 1][:2]
    days = _unit_around(date(year or today.year, month, day), unit)
    if year is None and ahead and days.last < today:
        return _unit_around(days.first + _LENGTHS["year"], unit)
    if year is None and not ahead and (days.first > today or (words[0] == "last" and days.last >= today)):
        return _unit_around(days.first - _LENGTHS["year"], unit)
    return days


def _unit_around(day: date, unit: str) -> Days:
    firsts = {"week": day - timedelta(day.weekday()), "month": day.replace(day=1), "year": day.replace(month=1, day=1)}
    first = firsts.get(unit, day)
    return Days(first, first + _LENGTHS[unit] - timedelta(1))
