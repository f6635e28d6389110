"""Finds a symbol's definition in source text, by keywords and indentation, so that one rule serves every language."""

import re

from memory.anchors.trees import MAX_LINE_CHARS
from memory.core.patterns import lazy_pattern

COMMENT = lazy_pattern(r"\s*(?:#(?!define|\[)|//|/\*|\*(?:[\s/]|$)|--|<!--)")
_KEYWORDS = "def|class|function|func|fun|fn|const|let|var|val|type|interface|struct|enum|trait|module|record|define"
_DECORATOR = lazy_pattern(r"\s*(?:@|#\[)")
# What belongs to a definition although it is not indented under it.
_CONTINUATION = lazy_pattern(r"\s*(?:[)\]}{]|(?:end|where|rescue|ensure)\b)")
_LONG_QUOTE = lazy_pattern(r"\"\"\"|'''")


def declares(name: str, line: str) -> bool:
    """Say whether a line opens a function, a type or a constant of the module."""
    name = re.escape(name)
    by_keyword = rf"^[^\"'`#]*\b(?:{_KEYWORDS})\*? +(?:\([^)]*\) )?{name}\b"
    method = rf"^(?!\s*(?:if|for|while|switch|return|\}})\W)[^=(.]*\b{name}\([^()]*\)[^;()]*\{{\s*$"
    is_import = re.match(r"\s*import\b", line) or re.fullmatch(r"\s+type \w+,\s*", line)
    return not is_import and re.search(rf"{by_keyword}|^{name}\s*(?::[^=]+)?=(?!=)|{method}", line) is not None


def assigns(name: str, line: str) -> bool:
    """Say whether a line gives the name a value, as a field, a default or a local variable does."""
    return re.match(rf"\s*{re.escape(name)}\s*(?::[^=]+)?=(?!=)", line) is not None


def definition_of(name: str, text: str) -> str:
    """Return every definition of the name in a file, with decorators and without comment lines."""
    lines = [line for line in text.removeprefix("\ufeff").splitlines() if line.strip() and not COMMENT.match(line)]
    naming = [(number, line[:MAX_LINE_CHARS]) for number, line in enumerate(lines) if name in line]
    starts = [number for number, line in naming if declares(name, line)]
    starts = starts or [number for number, line in naming if assigns(name, line)]
    kept: list[str] = []
    end = 0
    for start in starts:
        if start >= end:
            first, end = _start_of_decorators(lines, start, end), _end_of_block(lines, start)
            kept += lines[first:end]
    return "\n".join(kept)


def _start_of_decorators(lines: list[str], start: int, floor: int) -> int:
    first, depth = start, _indent(lines[start])
    for number in range(start - 1, floor - 1, -1):
        line = lines[number]
        if _indent(line) == depth and _DECORATOR.match(line):
            first = number
        elif _indent(line) <= depth and not line.lstrip().startswith(")"):
            break
    return first


def _end_of_block(lines: list[str], start: int) -> int:
    depth, is_in_string = _indent(lines[start]), False
    for number in range(start, len(lines)):
        line = lines[number]
        is_inside = _indent(line) > depth or (_indent(line) == depth and _CONTINUATION.match(line))
        if number > start and not is_in_string and not is_inside:
            return number
        is_in_string ^= len(_LONG_QUOTE.findall(line)) % 2 == 1
    return len(lines)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
