"""Validates and redacts every text on its way in."""

import json
from collections.abc import Mapping
from datetime import UTC, date, datetime, time
from typing import Any

from memory.core.errors import InvalidInput, TooLarge
from memory.core.limits import MAX_LABEL_CHARS, MAX_MEMORY_BYTES
from memory.core.storable import storable, storable_data
from memory.core.vocabulary import MemoryType
from memory.redaction import Redacted, note_removal, redact, redact_value
from memory.stats import tallies
from memory.stats.tallies import Counted

_MARKER_START = "[redacted:"


def checked_text(text: str, *, field: str, max_bytes: int = MAX_MEMORY_BYTES) -> str:
    """Validate a text without redacting it, for text that is used but never stored."""
    text = storable(text).strip()
    if not text:
        raise InvalidInput(f"`{field}` is blank.", "Give it some text.")
    if (size := len(text.encode())) > max_bytes:
        raise TooLarge(
            f"`{field}` is {size:,} bytes, over the limit of {max_bytes // 1024} KB.", "Send it in smaller parts."
        )
    return text


def clean_text(text: str, *, field: str, max_bytes: int = MAX_MEMORY_BYTES) -> str:
    return _redact(checked_text(text, field=field, max_bytes=max_bytes)).text


def admitted_text(text: str, *, field: str, max_bytes: int = MAX_MEMORY_BYTES) -> str:
    """Validate and redact a text that is meant to be stored, and count its secrets."""
    redacted = _redact(checked_text(text, field=field, max_bytes=max_bytes))
    for kind in redacted.kinds:
        tallies.count(Counted.REDACTED, kind)
    return redacted.text


def clean_label(label: str, *, field: str) -> str:
    """Validate and redact a short name on one line, such as a source. It may be empty."""
    label = " ".join(storable(label).split())
    if len(label) > MAX_LABEL_CHARS:
        raise TooLarge(f"`{field}` is over the limit of {MAX_LABEL_CHARS} characters.", "Use a shorter name.")
    return _redact(label).text[:MAX_LABEL_CHARS]


def clean_attributes(attributes: Mapping[str, Any]) -> dict[str, Any]:
    if not attributes:
        return {}
    text = checked_text(json.dumps(storable_data(attributes), ensure_ascii=False, default=str), field="attributes")
    cleaned: dict[str, Any] = redact_value(json.loads(text, parse_constant=str))
    note_removal(text, json.dumps(cleaned).count(_MARKER_START) - text.count(_MARKER_START))
    return cleaned


def _redact(text: str) -> Redacted:
    redacted = redact(text)
    note_removal(text, len(redacted.kinds))
    return redacted


def parse_type(name: str, *, field: str = "type") -> MemoryType:
    try:
        return MemoryType(name.strip().lower())
    except ValueError:
        raise InvalidInput(f"`{field}` is not a memory type.", f"Use one of: {', '.join(MemoryType)}.") from None


def parse_moment(text: str, *, field: str) -> datetime:
    """Parse an ISO date or time.

    A bare date means the end of that day. A time without a zone is UTC, like every time that Helix prints.
    """
    try:
        return datetime.combine(date.fromisoformat(text.strip()), time.max, UTC)
    except ValueError:
        pass
    try:
        moment = datetime.fromisoformat(text.strip())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InvalidInput(f"`{field}` is not a date.", "Write it as 2026-03-31 or 2026-03-31T14:00:00Z.") from None
