"""Parses dates as people and programs spell them."""

import re
from datetime import UTC, datetime

from memory.core.patterns import lazy_pattern

_NUMERIC = lazy_pattern(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d{2})\b")
_EPOCH = lazy_pattern(r"\d{9,}(\.\d+)?")
_ZONE_HOURS = {"EST": -5, "EDT": -4, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_UNREADABLE = "is not a date; write it as YYYY-MM-DD"


def parse_date(value: object) -> datetime | None:
    """Parse a time, as UTC unless it names a zone. A ValueError's text follows the field's name in a message."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    if isinstance(value, list | dict):
        raise ValueError(_UNREADABLE)
    text = str(value).strip()
    try:
        moment = _from_epoch(float(text)) if _EPOCH.fullmatch(text) else datetime.fromisoformat(text)
    except (ValueError, OverflowError, OSError):
        moment = _from_words(text)
    if not 1000 < moment.year < 9000:
        raise ValueError(_UNREADABLE)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def date_or_none(value: object) -> datetime | None:
    """Parse a date that a program wrote, or return None, since the user cannot fix it."""
    try:
        return parse_date(value)
    except ValueError:
        return None


def _from_epoch(count: float) -> datetime:
    # As seconds this would be after the year 5000, so it counts a smaller unit.
    for _ in ("milli", "micro", "nano"):
        if count > 1e11:
            count /= 1000
    return datetime.fromtimestamp(count, UTC)


def _from_words(text: str) -> datetime:
    from dateutil import parser

    day_first = False
    if numeric := _NUMERIC.match(text):
        first, separator, second, year = numeric.groups()
        day_first = separator == "."
        either_order = int(first) != int(second) and max(int(first), int(second)) <= 12
        if (either_order and not day_first) or (len(year) == 2 and separator == "-"):
            raise ValueError("could be read in more than one order; write it as YYYY-MM-DD")
    text = re.sub(r"\s*\(.*\)$", "", text[:100])  # JavaScript adds the zone's name in brackets.
    # dateutil reads "GMT+2" the POSIX way, as two hours behind.
    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", text)
    text = re.sub(r"(\d+)年(\d+)月(\d+)日", r"\1-\2-\3 ", text)
    try:
        # Two defaults show up a missing year, month or day, which the parser would otherwise make up.
        one, other = (
            parser.parse(text, default=datetime(year, day, day), dayfirst=day_first, tzinfos=_zone)  # noqa: DTZ001
            for year, day in ((2000, 1), (2004, 3))
        )
        if one == other:
            return one
    except (ValueError, ArithmeticError):
        pass
    raise ValueError(_UNREADABLE)


def _zone(name: str | None, offset: int | None) -> int | None:
    if offset is not None or name is None:
        return offset
    if name not in _ZONE_HOURS:
        raise ValueError
    return _ZONE_HOURS[name] * 3600
