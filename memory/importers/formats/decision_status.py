"""Reads whether a decision was taken, and whether it still stands, from the many ways in which records say so."""

import re
from pathlib import PurePosixPath

from memory.core.patterns import lazy_pattern
from memory.importers.formats.decision_words import CLOSED, NOT_TAKEN, TAKEN, Section, section_of

# What is struck out or left unticked, and the tick itself.
_STRUCK_OUT = lazy_pattern(r"~~[^~\n]++~~|<(s|del|strike)>[^<\n]*+</\1>|\[ \].*|\[[xX]\]")
_BADGE = lazy_pattern(r"(?i)/badge/status-([a-z]++)")
_TABLE = lazy_pattern(r"(?m)^ *+\|(.+)\n[ |:]*+-[- |:]*+\n((?: *+\|.*\n?)+)")
_DECORATION = lazy_pattern(r"^(?:[^\w{]|[_\d])+")
_ONLY_A_DATE = lazy_pattern(r"(?: on| in| since)?[\W\d]*")
_NEXT_STATUS = lazy_pattern(r"\n|→|->|=>|[,;] (?:then|later|now) ")


def with_tables_as_fields(text: str) -> str:
    """Rewrite a table of the record's own status as "name: value" lines, taking its last row.

    A table of options or of other records has a status too, but opens with another column.
    """

    def as_fields(table: re.Match[str]) -> str:
        names, values = table[1].split("|"), table[2].strip().rpartition("\n")[2].strip().removeprefix("|").split("|")
        fields = {name.strip(): value.strip() for name, value in zip(names, values, strict=False)}
        is_by_column = any(section_of(name) == Section.STATUS and _is_status(value) for name, value in fields.items())
        if not is_by_column or section_of(names[0]) not in (Section.STATUS, Section.DATE):
            return table[0]
        return "".join(f"{name}: {value}\n" for name, value in fields.items())

    return _TABLE.sub(as_fields, text)


def status_of(written: str, *, head: str, name: str) -> str:
    """Return the status as written, or else as a badge shows it. A folder such as `rejected/` outranks both."""
    folder = PurePosixPath(name).parent.name
    if CLOSED.fullmatch(folder) or folder.lower() in ("rejected", "declined", "withdrawn"):
        return folder
    badge = _BADGE.search(head)
    return _DECORATION.sub("", _STRUCK_OUT.sub("", written)) or (badge[1] if badge else "")


def was_not_taken(status: str) -> bool:
    return bool(NOT_TAKEN.match(status)) and not TAKEN.search(status) and not is_closed(status)


def is_closed(status: str) -> bool:
    """Some records keep their earlier statuses, in either order."""
    first, *later = (CLOSED.match(_DECORATION.sub("", each)) for each in _NEXT_STATUS.split(status))
    return bool(first) or any(word and _ONLY_A_DATE.fullmatch(word.string, word.end()) for word in later)


def _is_status(text: str) -> bool:
    return any(words.match(_DECORATION.sub("", text)) for words in (TAKEN, NOT_TAKEN, CLOSED))
