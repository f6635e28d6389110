"""Finds PEM blocks: whole, cut short, flattened to one line, or with their newlines escaped."""

import re
from collections.abc import Iterator
from itertools import pairwise

from memory.redaction.span import Span

_BEGIN = re.compile(r"-{4,5} ?BEGIN [A-Z0-9 ]{1,60}-{4,5}")
_END = re.compile(r"-{4,5} ?END [A-Z0-9 ]{1,60}-{4,5}")
_ENCODED = re.compile(r"[A-Za-z0-9+/]{16}")
_BREAK = r"""(?:[\s"'>#,]|\\++[nr]?|\+(?=\s))*+"""
_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+"
_LAST_LINE = r"""(?:[ \t\r]*+(?:\n|\\++n)[ \t]*+[A-Za-z0-9+/=]++(?=["'\r\n\\]|$)|[ ][A-Za-z0-9+/]++=++)?"""
_UNTERMINATED = re.compile(rf"(?:{_BREAK}(?:{_HEADER}|[A-Za-z0-9+/=]{{16,}}+))*+{_LAST_LINE}")


def find_pem_blocks(text: str) -> Iterator[Span]:
    if "BEGIN " not in text:
        return
    for begin, following in pairwise([*_BEGIN.finditer(text), None]):
        if begin and (stop := _block_end(text, begin.end(), following.start() if following else len(text))):
            yield Span(begin.start(), stop, "pem")


def _block_end(text: str, start: int, limit: int) -> int | None:
    """Return where a PEM block ends, or None if its BEGIN line is only mentioned."""
    end = _END.search(text, start, limit)
    if end and (_ENCODED.search(text, start, end.start()) or text.startswith(("\n", "\r", "\\"), start)):
        return end.end()
    body = _UNTERMINATED.match(text, start, limit)
    return body.end() if body and body.end() > start else None
