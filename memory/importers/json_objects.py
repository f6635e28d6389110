"""Streams the objects of a JSON file, however they are laid out: one a line, in a list, or in a wrapped list."""

import json
import re
from collections.abc import Iterator
from typing import Any

from memory.core.patterns import lazy_pattern
from memory.importers.files import UNDECODABLE, File
from memory.importers.json_documents import NOT_UTF8, BrokenDocument, read_values
from memory.importers.records import Skipped

Object = dict[str, Any]
# An object comes with its place in the file, such as "notes.jsonl:12".
Entry = tuple[str, Object] | Skipped

# JSON copied from a chat or a web page comes in a fence, or under a comment.
_PREAMBLE = lazy_pattern(r"(?:\s*+(?:```(?:nd)?json\w*|//.*)\n)*")
_STARTS_AS_JSON = lazy_pattern(r"""\s*(\{\s*["'}]|\[\s*(\{|\]\s*$|"[^"]*"\s*[,\]]))""")
_SCALAR_MEMBER = r'"\w+"\s*:\s*(?:"[^"]*"|[\w.]+)\s*,\s*'
_LIST_OPENS = lazy_pattern(
    rf'\s*(?:\{{\s*(?:{_SCALAR_MEMBER})*"(?:results|memories|conversations|entities)"\s*:\s*)?\['
)
_VALUE_START = lazy_pattern(r"[^\s,]")
_decode = json.JSONDecoder(strict=False).raw_decode


def is_json(head: str) -> bool:
    return bool(_STARTS_AS_JSON.match(head, _preamble_length(head))) or _mostly_object_lines(head)


def read_objects(file: File) -> Iterator[Entry]:
    start = _preamble_length(file.head)
    if opening := _LIST_OPENS.match(file.head, start):
        is_wrapped = opening.group().lstrip().startswith("{")
        return _from_document(file, start, depth=2 if is_wrapped else 1)
    first, _, rest = file.head[start:].strip().partition("\n")
    continues_with_member = first.rstrip().endswith(",") and rest.lstrip().startswith('"')
    spans_lines = first.strip() == "{" or continues_with_member
    return _from_document(file, start, depth=0) if spans_lines else _from_lines(file)


def _preamble_length(head: str) -> int:
    preamble = _PREAMBLE.match(head)
    return preamble.end() if preamble else 0


def _mostly_object_lines(head: str) -> bool:
    """Recognise JSON Lines that start with a comment or a torn line."""
    lines = head.strip().split("\n", 50)[:50]
    lines = [line.strip() for line in lines if line.strip()]
    objects = sum(line.startswith('{"') for line in lines)
    others_allowed = max(1, len(lines) // 3)
    is_fenced = "```" in head[:200]
    return not is_fenced and objects > 0 and len(lines) - objects <= others_allowed


def _from_lines(file: File) -> Iterator[Entry]:
    for number, line in file.lines():
        where = f"{file.name}:{number}"
        if line is None:
            yield Skipped("a line over 16 MB", where, problem=True)
        elif UNDECODABLE.search(line):
            yield Skipped(NOT_UTF8, where, problem=True)
        elif not line.startswith(("#", "//", "```")):
            yield from _on_one_line(line.strip(), where)


def _on_one_line(line: str, where: str) -> Iterator[Entry]:
    """Yield each object on a line, since appending to an unterminated file leaves two there."""
    position = 0
    while start := _VALUE_START.search(line, position):
        try:
            value, position = _decode(line, start.start())
        except (ValueError, RecursionError):
            yield Skipped(f"not valid JSON; {_cause(line[start.start() :])}", where, problem=True)
            return
        yield _entry(where, value)
        if not isinstance(value, dict):
            return


def _from_document(file: File, start: int, *, depth: int) -> Iterator[Entry]:
    with file.open_text() as text:
        first_line = 1 + text.read(start).count("\n")
        try:
            for line, value in read_values(text, first_line=first_line, depth=depth):
                yield _entry(f"{file.name}:{line}", value)
        except BrokenDocument as broken:
            yield Skipped(broken.reason, f"{file.name}:{broken.line}", problem=True)


def _cause(line: str) -> str:
    if re.search(r",\s*\}$", line):
        return "remove the comma before the closing brace"
    return "use double quotes" if line.startswith("{'") else "the line is cut short or mistyped"


def _entry(where: str, value: object) -> Entry:
    return (where, value) if isinstance(value, dict) else Skipped("not a JSON object", where, problem=True)


def mapping(value: object) -> Object:
    """Return the value if it is an object and an empty one otherwise, since exports have no stable schema."""
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def string(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""
