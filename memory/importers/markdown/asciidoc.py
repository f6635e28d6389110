"""Rewrites AsciiDoc as Markdown, line for line."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from memory.core.patterns import lazy_pattern

_VERBATIM = lazy_pattern(r"-{4,}|\.{4,}|`{3}")
_COMMENT = lazy_pattern(r"/{4,}|\+{4,}")
_ATTRIBUTES = lazy_pattern(r"\[[^\[\]]*\]|\[\[[^\[\]]*\]\]")
_UNSEEN = lazy_pattern(r"//.*|:!?[\w-]+!?:(?: .*)?|\w+::\S*\[.*\]|={4,}|\*{4,}|_{4,}|--|\+|'''|<<<")
_HEADING = lazy_pattern(r"(={1,6}) +(.+)")
_ITEM = lazy_pattern(r" *(\*{1,5}|\.{1,5}) +(.+)")
_TITLE = lazy_pattern(r"\.([^\s.].*)")
_TERM = lazy_pattern(r"(?<=[^\s:]):{2,4}(?= |$)")
_INLINE = lazy_pattern(
    r"`\+?(?P<code>[^`]+?)\+?`"
    r"|(?<!\w)image:[^\s\[\]]{1,500}+\[[^\[\]]*+\]"
    r"|(?<!\w)(?:link:|xref:|(?=https?://))(?P<target>[^\s\[\]]{1,500}+)\[(?P<words>[^\[\]]*+)\]"
    r"|<<(?P<anchor>[^<>,]++)(?:, ?(?P<label>[^<>]++))?>>"
    r"|(?<![\w*/])\*(?P<bold>[^\s*][^*]*+)\*(?![\w*/.])"
)
_TABLE = "|==="


def as_markdown(source: Iterable[str]) -> Iterator[str]:
    lines = (line.rstrip() for line in source)
    attributes = ""
    for line in lines:
        if _VERBATIM.fullmatch(line):
            language = re.match(r"\[source, *([\w+#-]+)", attributes)
            yield from (f"~~~~{language[1] if language else ''}", *takewhile(line.__ne__, lines), "~~~~")
        elif _COMMENT.fullmatch(line):
            yield from ("", *("" for _ in takewhile(line.__ne__, lines)), "")
        elif line == _TABLE:
            yield from _table(list(takewhile(line.__ne__, lines)), attributes)
        else:
            yield _line(line)
        attributes = line if _ATTRIBUTES.fullmatch(line) else attributes if _TITLE.fullmatch(line) else ""


def _line(line: str) -> str:
    if _UNSEEN.fullmatch(line) or _ATTRIBUTES.fullmatch(line):
        return ""
    if heading := _HEADING.fullmatch(line):
        return f"{'#' * len(heading[1])} {_inline(heading[2])}"
    if item := _ITEM.fullmatch(line):
        return "   " * (len(item[1]) - 1) + ("- " if item[1][0] == "*" else "1. ") + _inline(item[2])
    if title := _TITLE.fullmatch(line):
        return f"{_inline(title[1])}:"
    return _inline(_TERM.sub(":", line, count=1))


def _table(lines: list[str], attributes: str) -> list[str]:
    """Rewrite the inside of a table, in which a row may take any number of lines, and its two delimiters."""
    first_row = lines[0] if lines and lines[0].count("|") > 1 else " ".join(takewhile(bool, lines))
    width = max(first_row.count("|"), 1)
    cells = [_inline(cell.strip()) for cell in " ".join(lines).split("|")[1:]]
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    has_header = "header" in attributes or lines[1:2] == [""]
    header = rows.pop(0) if has_header and rows else [""] * width
    table = [f"| {' | '.join(row)} |" for row in (header, ["-"] * len(header), *rows)]
    return table + [""] * (len(lines) + 2 - len(table))


def _inline(text: str) -> str:
    return _INLINE.sub(_inline_as_markdown, text)


def _inline_as_markdown(found: re.Match[str]) -> str:
    if found["code"]:
        return f"`{found['code']}`"
    if found["bold"]:
        return f"**{found['bold']}**"
    if found["target"]:
        return f"[{found['words']}]({found['target']})" if found["words"] else found["target"]
    return found["label"] or found["anchor"] or ""
