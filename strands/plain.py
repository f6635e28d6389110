"""Writes exports that need no Helix to read, and that `helix ingest` reads back. They are not encrypted."""

import json
import textwrap
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal

from memory.core.vocabulary import MemoryType, Status
from memory.history import timeline
from memory.history.projection import states_of
from memory.history.state import MemoryState, timestamp
from memory.models import Memory, Scope
from strands import files

Format = Literal["markdown", "jsonl"]


def pieces(format: Format, scopes: Collection[str] | None) -> Iterator[tuple[int, str]]:
    """Yield the export's text in pieces, each after the number of memories in it.

    `scopes` are uids, and None is all.
    """
    chosen = [scope for scope in Scope.objects.order_by("name") if scopes is None or scope.uid in scopes]
    for scope in chosen:
        yield from _json_lines(scope) if format == "jsonl" else _markdown(scope)


def write(path: Path, format: Format, scopes: Collection[str] | None) -> int:
    """Write a plain export, and return how many memories it holds."""
    total = 0
    with files.written(path) as file:
        for count, text in pieces(format, scopes):
            total += count
            file.write(text.encode())
    return total


def _json_lines(scope: Scope) -> Iterator[tuple[int, str]]:
    """Yield a scope as JSON Lines, without forgotten memories and folded duplicates."""
    memories = Memory.objects.filter(scope=scope, folded_into="").exclude(status=Status.FORGOTTEN)
    for ids in timeline.batches(list(memories.order_by("row").values_list("id", flat=True))):
        states = states_of(ids)
        lines = [_line(states[memory_id], scope.name) for memory_id in ids if memory_id in states]
        yield len(lines), "".join(lines)


def _line(state: MemoryState, scope: str) -> str:
    said = {"scope": scope, "source": state.origins[0].source, "said_at": timestamp(state.last_said_at)}
    return json.dumps({"content": state.content, **json.loads(state.to_payload()), **said}, ensure_ascii=False) + "\n"


def _markdown(scope: Scope) -> Iterator[tuple[int, str]]:
    """Yield a scope's active memories as Markdown."""
    title = f"# {scope.name}\n\n"
    for kind in MemoryType:
        active = Memory.objects.filter(scope=scope, status=Status.ACTIVE, type=kind).order_by("row")
        heading = f"## {kind.title()}\n\n"
        for rows in timeline.batches(list(active.values_list("row", flat=True))):
            contents = list(Memory.objects.filter(row__in=rows).order_by("row").values_list("content", flat=True))
            yield len(contents), title + heading + "".join(map(_item, contents)) + "\n"
            title = heading = ""


def _item(content: str) -> str:
    return f"- {textwrap.indent(content, '  ').lstrip()}\n"
