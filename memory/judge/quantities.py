"""Reads amounts, versions and times of day, so that `5 minutes` equals `300s`."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from memory.judge import lexicon

BARE = "number"
_CLOCK = re.compile(r"(\d{1,2})(?::(\d\d))?(am|pm)?")
_AMOUNT = re.compile(r"([$v]?)(-?\d{1,15}(?:\.(?:\d{1,15}|x))*)([a-z]*)")
_NAMED_HOURS = {"midnight": "0:00", "noon": "12:00"}


class Quantity(NamedTuple):
    dimension: str
    amount: str
    tokens: int


def read_quantity(tokens: Sequence[str]) -> Quantity | None:
    """The quantity that these lower-case tokens begin with."""
    first, following = tokens[0].replace(",", ""), tokens[1] if len(tokens) > 1 else ""
    if time := _time_of_day(_NAMED_HOURS.get(first, first), following):
        return time
    if re.fullmatch(r"0x[\da-f]+", first):
        return Quantity(BARE, first, 1)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", first):
        return Quantity("date", first, 1)
    if not (match := _AMOUNT.fullmatch(str(lexicon.NUMBERS.get(first, first)))):
        return None
    prefix, digits, suffix = match.groups()
    is_decimal = re.fullmatch(r"-?\d+(\.\d+)?", digits)
    if is_decimal and (unit := lexicon.UNITS.get(suffix or following)):
        return Quantity(unit[0], f"{(Decimal(digits) * unit[1]).normalize():f}", 1 if suffix else 2)
    if is_decimal and suffix == "k":
        return Quantity(BARE, f"{(Decimal(digits) * 1000).normalize():f}", 1)
    return Quantity("money" if prefix == "$" else suffix or BARE, digits, 1)


def _time_of_day(first: str, following: str) -> Quantity | None:
    spaced = following in ("am", "pm")
    match = _CLOCK.fullmatch(first + following if spaced else first)
    if not match or not (match[2] or match[3]):
        return None
    hour = int(match[1]) % 12 + 12 * (match[3] == "pm") if match[3] else int(match[1])
    return Quantity("clock", f"{hour}:{match[2] or '00'}", 1 + spaced)
