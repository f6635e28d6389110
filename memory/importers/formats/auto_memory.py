"""Reads Claude Code's auto-memory: one memory a file, beside an index called MEMORY.md."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from memory.core.errors import InvalidInput
from memory.core.patterns import lazy_pattern
from memory.core.vocabulary import MemoryType
from memory.importers.dates import date_or_none
from memory.importers.files import File
from memory.importers.formats import documents
from memory.importers.json_objects import mapping, read_objects, string
from memory.importers.markdown.blocks import parse, render
from memory.importers.markdown.front_matter import front_matter
from memory.importers.records import Fact, Record, Skipped

_TYPES = {
    "user": MemoryType.IDENTITY,
    "feedback": MemoryType.PREFERENCE,
    "project": MemoryType.PROJECT,
    "reference": MemoryType.FACT,
}
_INDEX_ENTRY = lazy_pattern(r"\[[^\[\]]++\]\([^():]+\.md\)")
_WHOLE_CHARS = 3000


def recognises(file: File) -> bool:
    fields = _fields(file)
    if string(fields.get("type")) in _TYPES and "permalink" not in fields:
        return bool({"name", "description", "modified"} & fields.keys()) or len(fields) == 1
    return _is_index(file) or (file.path is not None and file.path.match("projects/*/memory/*.md"))


def read(file: File) -> Iterator[Record]:
    fields = _fields(file)
    kind = string(fields.get("type"))
    origin = Fact(
        "",
        "claude-code memory",
        _TYPES.get(kind),
        scope="global" if kind == "user" else "",
        folder=_working_directory(file.path.parent.parent) if file.path and file.path.parent.name == "memory" else "",
        said_at=date_or_none(fields.get("modified")),
        by_user=False,
        where=f"{file.name}:1",
    )
    if kind and len(file.head) <= _WHOLE_CHARS:
        text = render(block for stretch in parse(documents.body(file)) for block in stretch)
        if content := text or string(fields.get("description")):
            yield replace(origin, content=content)
        return
    for fact in documents.read(file):
        if _is_index(file) and _INDEX_ENTRY.search(fact.content):
            yield Skipped("an index entry", fact.where)
        else:
            kept = fact.type or origin.type
            yield replace(origin, content=fact.content, type=kept, attributes=fact.attributes, where=fact.where)


def _is_index(file: File) -> bool:
    return file.name.rpartition("/")[2] == "MEMORY.md" and bool(_INDEX_ENTRY.search(file.head))


def _fields(file: File) -> dict[str, object]:
    fields, _ = front_matter(file.head)
    return mapping(fields.get("metadata")) | fields


def _working_directory(project: Path) -> str:
    """Find the project's real path in its transcripts, since the folder's own name is lossy."""
    for transcript in sorted(project.glob("*.jsonl")):
        try:
            for entry in islice(read_objects(File.at(transcript, transcript.name)), 50):
                if not isinstance(entry, Skipped) and (folder := string(entry[1].get("cwd"))):
                    return folder
        except (InvalidInput, OSError):
            continue
    return _existing_folder(Path(project.anchor), project.name) if project.parent.name == "projects" else ""


def _existing_folder(parent: Path, mangled: str) -> str:
    """Find the local folder whose mangled path is this name, for when the transcripts have expired."""
    try:
        children = sorted(parent.iterdir())
    except OSError:
        return ""
    for child in children:
        name = re.sub(r"[^A-Za-z0-9]", "-", str(child))
        if name == mangled:
            return str(child)
        if mangled.startswith(name + "-") and (found := _existing_folder(child, mangled)):
            return found
    return ""
