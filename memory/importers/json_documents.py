"""Streams the values of a JSON document through ijson, each with the line that it starts on."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import IO, Any

from memory.importers.files import UNDECODABLE

MAX_OBJECT_CHARS = 64 * 1024 * 1024
MAX_DEPTH = 500
NOT_UTF8 = "not UTF-8, UTF-16 or Windows-1252; save the file as UTF-8"

_PIECE_CHARS = 512 * 1024
_ESCAPE_PAIR_CHARS = len(r"\ud83d\ude00")
_INVALID = "not valid JSON, so the rest was not read; the file is cut short or mistyped"
_TOO_LARGE = "an object is over 64 MB or never ends, so the rest was not read; split the file"
_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
# ijson stops at a raw tab in a string, and at half an emoji, which chat exports do hold.
_CONTROLS_TO_SPACES = bytes.maketrans(bytes(range(32)), b" " * 32)
_HALF_EMOJI = re.compile(rb"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)


class BrokenDocument(Exception):
    def __init__(self, reason: str, line: int) -> None:
        super().__init__(reason)
        self.reason, self.line = reason, line


def read_values(text: IO[str], *, first_line: int, depth: int) -> Iterator[tuple[int, object]]:
    """Yield the values that lie `depth` containers deep: 0 for bare ones, 1 in a list, 2 in a wrapped list."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    collector = _Collector(depth)
    line, piece = first_line, ""
    for line, piece in _pieces(text, first_line):
        problem = ""
        try:
            parser.send(_parsable(piece))
        except (ijson.JSONError, ValueError, ArithmeticError):
            problem = NOT_UTF8 if UNDECODABLE.search(piece) else _INVALID
        yield from collector.take(events, line)
        events.clear()
        if collector.is_finished:
            return
        if problem:
            raise BrokenDocument(problem, line)
        collector.count(len(piece))
    if collector.is_in_value:
        raise BrokenDocument(_INVALID, line)
    if depth:
        raise BrokenDocument("the list never ends; the file is cut short", line + piece.endswith("\n"))


def _pieces(text: IO[str], line: int) -> Iterator[tuple[int, str]]:
    """Yield numbered lines up to a closing fence, with long ones cut between escapes."""
    held = ""
    while piece := held + text.readline(_PIECE_CHARS):
        if piece.strip() == "```":
            return
        cut = _safe_length(piece) if len(piece) >= _PIECE_CHARS and not piece.endswith("\n") else len(piece)
        piece, held = piece[:cut], piece[cut:]
        yield line, piece
        line += piece.endswith("\n")


def _safe_length(piece: str) -> int:
    """Find the last place that is not inside an escape or an escaped pair."""
    for end in range(len(piece), len(piece) // 2, -1):
        if "\\" not in piece[end - _ESCAPE_PAIR_CHARS : end]:
            return end
        if piece[end - 1] != "\\" and re.match(r"\\u(?![dD][c-fC-F])\w\w", piece[end : end + 4]):
            return end
    return len(piece)


def _parsable(piece: str) -> bytes:
    data = piece.encode(errors="surrogateescape").translate(_CONTROLS_TO_SPACES)
    return _HALF_EMOJI.sub(lambda match: match[1] or b"?", data)


class _Collector:
    """Builds the values at one depth from the parser's events."""

    def __init__(self, depth: int) -> None:
        self.is_finished = False
        self._wanted_depth, self._depth = depth, 0
        self._builder: Any = None
        self._start_line = self._chars = 0
        self._has_list_ended = False

    @property
    def is_in_value(self) -> bool:
        return self._builder is not None

    def count(self, chars: int) -> None:
        self._chars += chars
        if self._chars > MAX_OBJECT_CHARS:
            raise BrokenDocument(_TOO_LARGE, self._start_line)

    def take(self, events: list[tuple[str, Any]], line: int) -> Iterator[tuple[int, object]]:
        import ijson

        for event, value in events:
            change = _DEPTH_CHANGE.get(event, 0)
            if self._builder is None and self._depth == self._wanted_depth and change >= 0:
                self._builder, self._start_line = ijson.ObjectBuilder(), line
            self._depth += change
            if self._depth > MAX_DEPTH:
                raise BrokenDocument(_INVALID, line)
            if self._builder is None:
                self._follow_wrapper(event, value)
                if self.is_finished:
                    return
                continue
            self._builder.event(event, float(value) if isinstance(value, Decimal) else value)
            if self._depth == self._wanted_depth:
                yield self._start_line, self._builder.value
                self._builder, self._chars = None, 0

    def _follow_wrapper(self, event: str, value: object) -> None:
        self._has_list_ended |= event == "end_array"
        # A dump of a knowledge graph has a second list, after its entities.
        is_other_member = event == "map_key" and self._has_list_ended and value != "relations"
        self.is_finished = self._depth == 0 or is_other_member
