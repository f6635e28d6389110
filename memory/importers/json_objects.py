"""Streams the objects of a JSON file, however they are laid out: one a line, in a list, or in a wrapped list."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from memory.importers.files import HEAD_CHARS, UNDECODABLE, File
from memory.importers.records import Skipped

Object = dict[str, Any]
# An object comes with its place in the file, such as "notes.jsonl:12".
Entry = tuple[str, Object] | Skipped

MAX_OBJECT_CHARS = 64 * 1024 * 1024

# JSON copied from a chat or a web page comes in a fence, or under a comment.
_PREAMBLE = re.compile(r"(?:\s*+(?:```(?:nd)?json\w*|//.*)\n)*")
_STARTS_AS_JSON = re.compile(r"""\s*(\{\s*["'}]|\[\s*(\{|\]\s*$|"[^"]*"\s*[,\]]))""")
_SCALAR_MEMBER = r'"\w+"\s*:\s*(?:"[^"]*"|[\w.]+)\s*,\s*'
_LIST_OPENS = re.compile(rf'\s*(?:\{{\s*(?:{_SCALAR_MEMBER})*"(?:results|memories|conversations|entities)"\s*:\s*)?\[')
# A dump of a knowledge graph has a second list, after its entities.
_BETWEEN = re.compile(r'[\s,]*(?:\]\s*,\s*"relations"\s*:\s*\[\s*)?')
_VALUE_START = re.compile(r"[^\s,]")
_NOT_UTF8 = "not UTF-8, UTF-16 or Windows-1252; save the file as UTF-8"
_decode = json.JSONDecoder(strict=False).raw_decode


def is_json(head: str) -> bool:
    return bool(_STARTS_AS_JSON.match(head, _preamble_length(head))) or _mostly_object_lines(head)


def read_objects(file: File) -> Iterator[Entry]:
    start = _preamble_length(file.head)
    if opening := _LIST_OPENS.match(file.head, start):
        return _from_document(file, opening.end(), in_list=True)
    first, _, rest = file.head[start:].strip().partition("\n")
    indented = first.strip() == "{" or (first.rstrip().endswith(",") and rest.lstrip().startswith('"'))
    return _from_document(file, start, in_list=False) if indented else _from_lines(file)


def _preamble_length(head: str) -> int:
    preamble = _PREAMBLE.match(head)
    return preamble.end() if preamble else 0


def _mostly_object_lines(head: str) -> bool:
    """True for JSON Lines under a comment or a torn first line."""
    lines = head.strip().split("\n", 50)[:50]
    lines = [line.strip() for line in lines if line.strip()]
    objects = sum(line.startswith('{"') for line in lines)
    return "```" not in head[:200] and objects > 0 and objects >= len(lines) - max(1, len(lines) // 3)


def _from_lines(file: File) -> Iterator[Entry]:
    for number, line in file.lines():
        where = f"{file.name}:{number}"
        if line is None:
            yield Skipped("a line over 16 MB", where, problem=True)
        elif UNDECODABLE in line:
            yield Skipped(_NOT_UTF8, where, problem=True)
        elif not line.startswith(("#", "//", "```")):
            yield from _on_one_line(line.strip(), where)


def _on_one_line(line: str, where: str) -> Iterator[Entry]:
    """Appending to a file that lacks its last line ending leaves two objects on one line."""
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


def _from_document(file: File, start: int, *, in_list: bool) -> Iterator[Entry]:
    with file.open_text() as text:
        window = _Window(text)
        window.advance(start)
        while window.skip_separator():
            if window.text.startswith("]" if in_list else "```", window.at):
                return
            where = f"{file.name}:{window.line}"
            try:
                value, decodable = window.take_value()
            except OverflowError:
                reason = "an object is over 64 MB or never ends, so the rest was not read; split the file"
                yield Skipped(reason, where, problem=True)
                return
            except (ValueError, RecursionError) as error:
                line = window.line_of(error.pos) if isinstance(error, json.JSONDecodeError) else window.line
                reason = "not valid JSON, so the rest was not read; the file is cut short or mistyped"
                yield Skipped(reason, f"{file.name}:{line}", problem=True)
                return
            yield _entry(where, value) if decodable else Skipped(_NOT_UTF8, where, problem=True)
        if in_list:
            yield Skipped("the list never ends; the file is cut short", f"{file.name}:{window.line}", problem=True)


def _may_be_cut_short(error: json.JSONDecodeError) -> bool:
    """The longest token that is not a string, an escaped surrogate pair, has twelve characters."""
    return error.msg.startswith("Unterminated string") or len(error.doc) - error.pos <= 12


def _cause(line: str) -> str:
    if re.search(r",\s*\}$", line):
        return "remove the comma before the closing brace"
    return "use double quotes" if line.startswith("{'") else "the line is cut short or mistyped"


def _entry(where: str, value: object) -> Entry:
    return (where, value) if isinstance(value, dict) else Skipped("not a JSON object", where, problem=True)


class _Window:
    """The part of a document being parsed. Unlike event parsers it knows its line, and accepts half an emoji."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self.text = ""
        self.at = 0
        self.line = 1
        self._extend()

    def line_of(self, position: int) -> int:
        return self.line + self.text.count("\n", self.at, position)

    def advance(self, position: int) -> None:
        self.line = self.line_of(position)
        self.at = position

    def skip_separator(self) -> bool:
        """Move to the next value, and say whether anything is left."""
        while True:
            if len(self.text) - self.at < HEAD_CHARS:
                self._extend()
            separator = _BETWEEN.match(self.text, self.at)
            if not separator or not separator.group():
                return self.at < len(self.text)
            self.advance(separator.end())

    def take_value(self) -> tuple[object, bool]:
        while True:
            try:
                value, end = _decode(self.text, self.at)
            except json.JSONDecodeError as error:
                if not _may_be_cut_short(error):
                    raise
                if len(self.text) - self.at >= MAX_OBJECT_CHARS:
                    raise OverflowError from None
                if not self._extend():
                    raise
            else:
                decodable = self.text.find(UNDECODABLE, self.at, end) < 0
                self.advance(end)
                return value, decodable

    def _extend(self) -> bool:
        # Doubling keeps the repeated attempts on one large value linear in its size.
        held = len(self.text) - self.at
        more = self._stream.read(max(16 * HEAD_CHARS, min(held, MAX_OBJECT_CHARS - held)))
        if more:
            self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)


def mapping(value: object) -> Object:
    """Other programs' files have no stable schema, so a member of the wrong kind counts as missing."""
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def string(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""
