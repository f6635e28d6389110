"""Reads the layout of a turn: paragraphs, list items, code and program output."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from memory.core.patterns import lazy_pattern
from memory.extraction.machine_text import is_code, is_in_own_words, is_output, starts_diff


class Layout(Enum):
    PROSE = auto()
    HEADING = auto()
    BULLET = auto()
    STEP = auto()
    CODE = auto()
    OUTPUT = auto()


@dataclass(frozen=True)
class Block:
    layout: Layout
    lines: list[str]

    @property
    def text(self) -> str:
        if self.layout is Layout.CODE:
            return "\n".join(self.lines)
        return " ".join(line.strip() for line in self.lines)


_FENCE = lazy_pattern(r"\s*+(`{3,}+|~{3,}+)([^`]*+)$")
_GLUED_FENCE = lazy_pattern(r"(?<=[:：]) ?(?=```\w{0,20}\n)")
_MARKERS = (
    (Layout.BULLET, lazy_pattern(r"\s*+[-*•] (?! )")),
    (Layout.STEP, lazy_pattern(r"\s*+\d{1,2}[.)] ")),
    (Layout.HEADING, lazy_pattern(r"#{1,6} ")),
)
_OUTPUT_LANGUAGES = ("diff", "patch", "log")
# A line this long that stops in mid-sentence was wrapped by an editor.
_WRAP_WIDTH = 60


def split_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    lines = iter(_GLUED_FENCE.sub("\n", text.strip()).split("\n"))
    previous: Block | None = None
    in_diff = False
    for line in lines:
        in_diff = starts_diff(line) or (in_diff and line[:1] in " +-\\")
        if not line.strip():
            previous = None
        elif not in_diff and (fence := _FENCE.match(line)):
            blocks.append(_fenced(line, fence, lines))
            previous = None
        else:
            block = Block(Layout.OUTPUT, [line]) if in_diff else _line_block(line)
            if block.layout is Layout.OUTPUT and previous and _is_stray_output(previous):
                blocks[-1] = previous = Block(Layout.OUTPUT, previous.lines)
            if previous and _continues(previous, block):
                previous.lines.append(line)
            else:
                blocks.append(previous := block)
    return blocks


def _fenced(opening: str, fence: re.Match[str], rest: Iterator[str]) -> Block:
    lines = [opening]
    for line in rest:
        lines.append(line)
        if line.strip().startswith(fence[1]):
            break
    body = [line for line in lines[1:-1] if line.strip()]
    language = fence[2].strip().lower()
    untagged = language in ("", "text", "console")
    printed = language in _OUTPUT_LANGUAGES or (untagged and sum(map(is_output, body)) * 3 >= len(body))
    return Block(Layout.OUTPUT if printed else Layout.CODE, lines)


def _line_block(line: str) -> Block:
    for layout, pattern in _MARKERS:
        if marker := pattern.match(line):
            return Block(layout, [line[marker.end() :]])
    if is_output(line):
        return Block(Layout.OUTPUT, [line])
    return Block(Layout.CODE if is_code(line) else Layout.PROSE, [line])


def _is_stray_output(neighbour: Block) -> bool:
    return neighbour.layout is Layout.PROSE and not is_in_own_words(neighbour.lines[0])


def _continues(previous: Block, block: Block) -> bool:
    line, last = block.lines[0], previous.lines[-1].rstrip()
    if previous.layout is Layout.OUTPUT and _is_stray_output(block):
        return True
    if previous.layout in (Layout.CODE, Layout.OUTPUT):
        return block.layout is previous.layout or line[0] in " \t"
    if block.layout is not Layout.PROSE or previous.layout is Layout.HEADING or last.endswith((":", "：")):
        return False
    is_hanging = previous.layout is not Layout.PROSE and line[0] in " \t"
    return is_hanging or last.endswith((",", ".")) or (len(last) >= _WRAP_WIDTH and not last.endswith(("?", "!")))
