"""Reads Helix's own JSON Lines: `{content, type?, scope?, source?, said_at?, attributes?, status?}`."""

from collections.abc import Iterator
from datetime import datetime

from memory.core.limits import MAX_LABEL_CHARS, MAX_MEMORY_BYTES
from memory.core.vocabulary import MemoryType, Status
from memory.importers.dates import parse_date
from memory.importers.json_objects import Object
from memory.importers.records import Fact, Record, Skipped
from memory.importers.splitting import tidied

_TYPES = {member.value: member for member in MemoryType}
_STATUSES = {member.value for member in Status}


def recognises(entry: Object) -> bool:
    # Chat logs have a `content` too, but also say who spoke.
    names = {name.strip().lower() for name in entry}
    return "content" in names and "role" not in names


def read(entry: Object, where: str) -> Iterator[Record]:
    if "content" not in entry:
        entry = {name.strip().lower(): value for name, value in entry.items()}
    try:
        yield _record(entry, where)
    except ValueError as error:
        yield Skipped(str(error), where, problem=True)


def _record(entry: Object, where: str) -> Record:
    content = _text(entry, "content")
    if not content:
        raise ValueError('"content" is missing or blank')
    if len(content.encode()) > MAX_MEMORY_BYTES:
        raise ValueError('"content" is over 16 KB; split it into several memories')
    kind = _text(entry, "type").lower()
    if kind and kind not in _TYPES:
        raise ValueError(f'"type" must be one of {", ".join(_TYPES)}')
    status = _text(entry, "status").lower()
    if status and status not in _STATUSES:
        raise ValueError(f'"status" must be one of {", ".join(Status)}')
    if status == Status.FORGOTTEN:
        return Skipped("a forgotten memory", where)
    attributes = entry.get("attributes") or {}
    if not isinstance(attributes, dict):
        raise ValueError('"attributes" must be an object')
    return Fact(
        content,
        source=_label(entry, "source") or where.rpartition(":")[0][-MAX_LABEL_CHARS:],
        type=_TYPES.get(kind),
        scope=_label(entry, "scope"),
        said_at=_said_at(entry),
        superseded=status == Status.SUPERSEDED,
        attributes=attributes,
        where=where,
    )


def _text(entry: Object, name: str) -> str:
    value = entry.get(name)
    if value is None:
        return ""
    if not isinstance(value, str):
        raise ValueError(f'"{name}" must be text')
    return tidied(value)


def _label(entry: Object, name: str) -> str:
    label = _text(entry, name)
    if len(label) > MAX_LABEL_CHARS:
        raise ValueError(f'"{name}" is over {MAX_LABEL_CHARS} characters')
    return label


def _said_at(entry: Object) -> datetime | None:
    try:
        return parse_date(entry.get("said_at"))
    except ValueError as error:
        raise ValueError(f'"said_at" {error}') from None
