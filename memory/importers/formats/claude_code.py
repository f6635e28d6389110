"""Reads Claude Code's transcripts."""

from collections.abc import Iterator

from memory.importers.formats.turns import text_of, turn
from memory.importers.json_objects import Object, mapping, string
from memory.importers.records import Record, Skipped

_NOT_SAID = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")


def recognises(entry: Object) -> bool:
    marked = any(name in entry for name in ("sessionId", "parentUuid", "leafUuid", "snapshot"))
    return _is_turn(entry) or ("type" in entry and marked)


def _is_turn(entry: Object) -> bool:
    return entry.get("type") in ("user", "assistant") and isinstance(entry.get("message"), dict)


def read(entry: Object, where: str) -> Iterator[Record]:
    message = mapping(entry.get("message"))
    if not _is_turn(entry):
        yield Skipped("not a message", where)
    elif any(entry.get(flag) for flag in _NOT_SAID) or message.get("model") == "<synthetic>":
        yield Skipped("a subagent's or generated message", where)
    else:
        yield from turn(
            text_of(message.get("content")),
            source="claude-code",
            by_user=entry["type"] == "user",
            time=entry.get("timestamp"),
            folder=string(entry.get("cwd")),
            where=where,
        )
