"""Parses tool arguments as models really send them: numbers in quotes, lists as JSON text, and blanks for "unset"."""

import difflib
import json
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from memory.core.errors import InvalidInput, TooLarge
from memory.core.limits import MAX_PAGE
from memory.core.storable import storable

MAX_COUNT = 10**9  # Far past where each tool clamps it, and small enough for any column.


class Kind(Enum):
    TEXT = auto()
    LABEL = auto()  # Text for which "null" and "none" mean unset.
    COUNT = auto()
    WORDS = auto()  # A list, which may come separated by commas.
    IDS = auto()  # Published as one id; several are accepted.
    LINES = auto()  # A list of texts that may hold commas.


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    description: str = ""
    required: bool = False

    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = {"type": "integer" if self.kind is Kind.COUNT else "string"}
        if self.kind in (Kind.WORDS, Kind.LINES):
            schema = {"type": "array", "items": schema}
        return schema | ({"description": self.description} if self.description else {})


def coerce(parameters: Sequence[Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """Convert the arguments to their types, and return only those that are set."""
    names = [parameter.name for parameter in parameters]
    # Some clients add arguments of their own, so only a near miss is an error.
    for unknown in given.keys() - set(names):
        if close := difflib.get_close_matches(unknown[:40].lower(), names, n=1, cutoff=0.8):
            raise InvalidInput("This tool has no argument of that name.", f"Did you mean `{close[0]}`?")
    values = {}
    for parameter in parameters:
        value = given.get(parameter.name)
        if not _is_unset(parameter, value):
            values[parameter.name] = _COERCERS[parameter.kind](parameter.name, value)
        elif parameter.required:
            raise InvalidInput(f"`{parameter.name}` is missing or blank.", "It is required.")
    return values


def _is_unset(parameter: Parameter, value: object) -> bool:
    if isinstance(value, str):
        blanks = ("",) if parameter.kind is Kind.TEXT else ("", "null", "none", "undefined", "[]")
        return value.strip().lower() in blanks
    return value is None or value == []


def _text(name: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InvalidInput(f"`{name}` must be text.", "Pass a string.")
    return storable(str(value))


def _count(name: str, value: object) -> int:
    with suppress(ValueError, TypeError, OverflowError):
        number = float(value)  # type: ignore[arg-type]
        if not isinstance(value, bool) and math.isfinite(number) and number >= 1:
            return min(int(number), MAX_COUNT)
    raise InvalidInput(f"`{name}` must be a whole number of 1 or more.", "Pass one, or leave it out.")


def _lines(name: str, value: object) -> list[str]:
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return [_text(name, item) for item in (value if isinstance(value, list) else [value])]


def _words(name: str, value: object) -> list[str]:
    words = [word for line in _lines(name, value) for word in re.split(r"[\s,\[\]\"']+", line) if word]
    if len(words) > MAX_PAGE:
        raise TooLarge(f"`{name}` has over {MAX_PAGE} items.", "Send fewer at once.")
    return words


_COERCERS = {
    Kind.TEXT: _text,
    Kind.LABEL: _text,
    Kind.COUNT: _count,
    Kind.WORDS: _words,
    Kind.IDS: _words,
    Kind.LINES: _lines,
}
