"""Parses Markdown into plain blocks, a stretch at a time so that a huge file is never held whole."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, repeat
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from memory.core.patterns import lazy_pattern
from memory.importers.markdown.generated import without_generated
from memory.importers.markdown.prose import introduces, plain, unwrap
from memory.importers.splitting import shorten, without_noise

_STRETCH_CHARS = 128 * 1024
_SEARCHED_LINES = 20_000  # For generated blocks, at a time.
_COLUMN_NAME_CHARS = 160  # It is repeated in every row.
# Agent rules wrap Markdown in tags such as <critical>, which an HTML block would swallow unparsed.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "reference"])
_FENCE = lazy_pattern(r"\s*(?:[-*+] +|\d+[.)] +)?(`{3,}+(?!.*`)|~{3,})")
_LONE_TAGS = lazy_pattern(r"\s*(?:</?[A-Za-z][\w-]*(?:\s[^<>]*)?/?>\s*)+$")
_EXAMPLE = lazy_pattern(r"\s*<[\w-]*example(?:\s[^<>]*)?>\s*$", re.IGNORECASE)
_EXAMPLE_END = lazy_pattern(r"\s*</[\w-]*example>\s*$", re.IGNORECASE)
_EXAMPLE_FENCE = "~" * 9
_SUMMARY = lazy_pattern(r"(?:<details[^<>]*+>)? {0,4}<summary[^<>]*+>(.{1,300})</summary>")
_TAG = lazy_pattern(r"</?(?:b|i|em|strong|code|h\d)>")
_COMMENT = lazy_pattern(r"(`[^`]*`)|<!--(?:(?!<!--).)*?-->")
_TYPED_BULLET = lazy_pattern(r"^(\s*)[•◦▪‣·–]\s+")
_BOLD_ALONE = lazy_pattern(r"\*\*[^*\n]{1,80}\*\*[:：]?")
_LINK_DEFINITION = lazy_pattern(r"\[[^\]^]+\]:\s+\S+(\s+\".*\")?\s*$")


@dataclass
class Block:
    kind: Literal["heading", "paragraph", "code", "list", "item", "row"]
    line: int
    # A paragraph keeps its line breaks here, and code its fences.
    text: str = ""
    level: int = 0
    ordered: bool = False
    start: int = 1  # An ordered list's first number.
    is_label: bool = False  # A paragraph that is all bold, in place of a heading.
    children: list["Block"] = field(default_factory=list)


class _Details:
    """Makes a summary the heading of what is folded under it, and ends that with an empty heading."""

    def __init__(self) -> None:
        self._is_open = self._has_heading = False

    def as_headings(self, line: str) -> str:
        self._is_open |= line.startswith("<details")  # An indented one is part of a list item.
        if self._is_open and (summary := _SUMMARY.fullmatch(line)):
            self._has_heading = True
            return f"###### {_TAG.sub('', summary[1])}"
        self._is_open &= "</details>" not in line
        if self._has_heading and not self._is_open and line.strip() in ("", "</details>"):
            self._has_heading = False
            return "######"
        return line


def parse(lines: Iterable[str], first_line: int = 1) -> Iterator[list[Block]]:
    stretch: list[str] = []
    size = 0
    for line, is_code in _without_markup(_written_by_people(lines)):
        is_after_gap = size > _STRETCH_CHARS and not stretch[-1] and not introduces(stretch[-2])
        at_boundary = is_after_gap and not is_code and line[:1].strip()
        if at_boundary or size > 4 * _STRETCH_CHARS:
            yield _parse(stretch, first_line)
            first_line, stretch, size = first_line + len(stretch), [], 0
        stretch.append(line)
        size += len(line) + 1
    yield _parse(stretch, first_line)


def _written_by_people(lines: Iterable[str]) -> Iterator[str]:
    unread = iter(lines)
    while window := list(islice(unread, _SEARCHED_LINES)):
        yield from without_generated(window)


def _without_markup(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Yield each line without comments and wrapper tags, and whether it is code. No line is added or lost."""
    fence = ""
    in_comment = False
    details = _Details()
    for line in lines:
        line = without_noise(line).rstrip()
        if fence:
            if fence == _EXAMPLE_FENCE and _EXAMPLE_END.match(line):
                line = fence
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                fence = ""
            yield line, True
            continue
        if in_comment or line.lstrip().startswith("<!--"):
            _, closed, line = line.partition("-->")
            in_comment = not closed
        if "-->" in line:
            line = _COMMENT.sub(lambda found: found[1] or "", line).rstrip()
        line = details.as_headings(line)
        if _EXAMPLE.match(line):
            # The steps of a bad example must not be read as advice, so an example stays whole, like code.
            fence = _EXAMPLE_FENCE
            line = fence + ("bad" if re.search("invalid|bad|wrong|incorrect", line, re.IGNORECASE) else "good")
        elif opening := _FENCE.match(line):
            fence = opening[1]
        elif _LONE_TAGS.match(line) or _LINK_DEFINITION.match(line):
            line = ""
        yield _TYPED_BULLET.sub(r"\1- ", line), False


def _parse(lines: list[str], first_line: int) -> list[Block]:
    return list(_blocks(SyntaxTreeNode(_PARSER.parse("\n".join(lines))), first_line))


def _blocks(parent: SyntaxTreeNode, first_line: int) -> Iterator[Block]:
    for node in parent.children:
        line = first_line + (node.map[0] if node.map else 0)
        match node.type:
            case "heading":
                yield Block("heading", line, plain(node.children[0].content), level=int(node.tag[1]))
            case "paragraph":
                yield from paragraph(line, node.children[0].content)
            case "fence" | "code_block" if node.content.strip():
                yield Block("code", line, _code(node))
            case "bullet_list" | "ordered_list":
                items = [item for item in _blocks(node, first_line) if item.children]
                if items:
                    start = int(node.attrs.get("start", 1))
                    yield Block("list", line, ordered=node.type == "ordered_list", start=start, children=items)
            case "list_item":
                yield Block("item", line, children=list(_blocks(node, first_line)))
            case "blockquote":
                yield from _blocks(node, first_line)
            case "table":
                if found := list(_rows(node, first_line)):
                    yield Block("list", line, children=found)


def paragraph(line: int, markdown: str) -> Iterator[Block]:
    """Yield a paragraph, unless it holds nothing but images."""
    if text := plain(markdown):
        yield Block("paragraph", line, text, is_label=bool(_BOLD_ALONE.fullmatch(markdown)))


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def rows(header: list[str], body: Iterable[tuple[int, list[str]]]) -> Iterator[Block]:
    """Yield each row of a table, given with its line, with the names of its columns."""
    names = [shorten(name, _COLUMN_NAME_CHARS) for name in header]
    for line, row in body:
        cells = zip(chain(names, repeat("")), row, strict=False)
        if text := "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell):
            yield Block("row", line, text)


def _code(node: SyntaxTreeNode) -> str:
    code = node.content.strip("\n")
    if node.markup == _EXAMPLE_FENCE:
        label = "An example of what not to do:" if node.info == "bad" else "An example:"
        return f"{label}\n{fenced(code)}"
    return fenced(code, node.info.strip())


def _rows(table: SyntaxTreeNode, first_line: int) -> Iterator[Block]:
    (_, header), *body = [
        (first_line + (row.map[0] if row.map else 0), [plain(cell.children[0].content) for cell in row.children])
        for part in table.children
        for row in part.children
    ]
    return rows(header, body)


def render(blocks: Iterable[Block]) -> str:
    """Render blocks as compact Markdown, with hard-wrapped lines joined."""
    from_each = (_render(block) for block in blocks)
    return "\n".join(text for text in from_each if text)


def _render(block: Block) -> str:
    if block.kind == "list":
        markers = (f"{number}. " if block.ordered else "- " for number in range(1, len(block.children) + 1))
        return "\n".join(
            marker + _render(item).replace("\n", "\n" + " " * len(marker))
            for marker, item in zip(markers, block.children, strict=True)
        )
    if block.kind == "item":
        return render(block.children)
    return block.text if block.kind == "code" else unwrap(block.text)
