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
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_COUNTS = {"couple": 2, "few": 4, "several": 6, **{name: count for count, name in enumerate(_NUMBERS, 1)}}
# The days of a month that each part of it may mean.
_PARTS = {"early": (1, 12), "mid": (10, 20), "late": (19, 31)}
_LENGTHS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}

_MONTH = rf"(?:{'|'.join(_MONTHS)}|sept|{'|'.join(name[:3] for name in _MONTHS)})"
_DAY, _YEAR = r"\d{1,2}(?:st|nd|rd|th)?", r"(?:19|20)\d\d"
_COUNT, _UNIT = rf"(?:\d{{1,3}}|(?:a )?(?:{'|'.join(_COUNTS)})(?: of)?|a)", rf"(?:{'|'.join(_LENGTHS)})"
_OF_YEAR = rf"(?:,| of)? {_YEAR}"
_END = r"(?![\w/-]|[.:]\w)"  # Not the start of a version, a path or a longer number.

# Patterns for callers to build on, without regard to case. The first needs no preposition to be read as a time.
CLEAR_DAYS = (
    rf"(?:{_YEAR}-\d\d-\d\d|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:{_OF_YEAR})?|(?:{_MONTH}|q[1-4]){_OF_YEAR}"
    rf"|(?:{'|'.join(_PARTS)})[ -]{_MONTH}(?:{_OF_YEAR})?|yesterday|today|{_COUNT} {_UNIT}s? ago"
    rf"|(?:last|past|next) {_COUNT} {_UNIT}s?|(?:(?:the )?last|this|past|next) (?:week|month|quarter|year)(?! of )"
    rf"|(?:last|next) (?:{'|'.join(_WEEKDAYS)}|{_MONTH})){_END}"
)
# "may" and a year count only at the end of a clause: not in "passing through may fail" or "in 2000 ms".
_DOUBTFUL = rf"(?:may|{_YEAR})(?! (?!(?:and|or|to|until|when|because|what|did|we|about|for|on|in|with)\b)\w)"
DAYS = (
    rf"(?:{CLEAR_DAYS}|(?:{_YEAR}-\d\d|{_DOUBTFUL}|(?-i:May|Q[1-4])|(?!may){_MONTH}|tomorrow|{'|'.join(_WEEKDAYS)})"
    rf"{_END})"
)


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
    words = re.findall(r"q\d|\d+|[a-z]+", phrase.casefold())
    try:
        return _relative(words, today, ahead) or _part_of(
            _on_calendar(words, today, ahead or "next" in words), words[0]
        )
    except ValueError:
        return None


def _relative(words: list[str], today: date, ahead: bool) -> Days | None:
    if (offset := {"yesterday": -1, "today": 0, "tomorrow": 1}.get(words[0])) is not None:
        return _unit_around(today + timedelta(offset), "day")
    if words[-1] in _WEEKDAYS and words[0] == "next":  # People differ on which one that is, so it is the later.
        return _unit_around(today + timedelta(7 + _WEEKDAYS.index(words[-1]) - today.weekday()), "day")
    if words[-1] in _WEEKDAYS:
        forward = (_WEEKDAYS.index(words[-1]) - today.weekday()) % 7
        is_next = words[0] != "last" and (ahead or not forward)
        return _unit_around(today + timedelta(forward if is_next else forward - 7), "day")
    unit = next((word.removesuffix("s") for word in words if word.removesuffix("s") in _LENGTHS), None)
    if unit is None:
        return None
    count = next((_COUNTS.get(word) or int(word) for word in words if word in _COUNTS or word.isdigit()), None)
    length = _LENGTHS[unit] * (count or 1)
    if words[0] == "this":
        return _unit_around(today, unit)
    if words[0] == "next":
        return Days(today + timedelta(1), today + length) if count else _unit_around(today + length, unit)
    # "Last week" is a week of the calendar, and "the last week" is the seven days up to today.
    if words[-1] == "ago" or (words[0] == "last" and count is None):
        return _unit_around(today - length, unit)
    return Days(today - length, today)


def _on_calendar(words: list[str], today: date, ahead: bool) -> Days:
    numbers = [int(word) for word in words if word.isdigit()]
    year = next((number for number in numbers if number > 99), None)
    named = [place for word in words for place, name in enumerate(_MONTHS, 1) if name[:3] == word[:3]]
    month_and_day = [*named, *(number for number in numbers if number != year)]
    unit = ("year", "month", "day")[len(month_and_day)]
    month, day = [*month_and_day, 1, 1][:2]
    if words[0].startswith("q"):
        unit, month = "quarter", 3 * int(words[0][1])
    days = _unit_around(date(year or today.year, month, day), unit)
    if year is None and ahead and days.last < today:
        return _unit_around(days.first + _LENGTHS["year"], unit)
    if year is None and not ahead and (days.first > today or (words[0] == "last" and days.last >= today)):
        return _unit_around(days.first - _LENGTHS["year"], unit)
    return days


def _part_of(month: Days, part: str) -> Days:
    if part not in _PARTS:
        return month
    first, last = _PARTS[part]
    return Days(month.first.replace(day=first), month.first.replace(day=min(last, month.last.day)))


def _unit_around(day: date, unit: str) -> Days:
    firsts = {
        "week": day - timedelta(day.weekday()),
        "month": day.replace(day=1),
        "quarter": day.replace(month=day.month - (day.month - 1) % 3, day=1),
        "year": day.replace(month=1, day=1),
    }
    first = firsts.get(unit, day)
    return Days(first, first + _LENGTHS[unit] - timedelta(1))
