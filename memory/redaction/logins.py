"""Finds credentials known by their position: in a URL or an HTTP authorization scheme."""

import re
from collections.abc import Iterator

from memory.redaction.shapes import is_placeholder, is_wording
from memory.redaction.span import Span

# A password may hold `@`, or `/` unless it then reads as a port. An `@` that opens a path segment never ends one.
_URL_PASSWORD = re.compile(
    r"""://[^\s:/?#\[\]"']{0,128}+:(?!\d{1,5}[/?,"'])
    ((?:(?!://|@[\w-]{1,64}+[.:][\w.:-]{1,128}+[/?,])[^\s"]){1,2048})(?<!/)@(?=[\w\[$/{<])""",
    re.VERBOSE,
)
_URL_TOKEN = re.compile(r"://([0-9a-f]{32,64})(?::[\w-]{0,20})?@")
_DSN_PASSWORD = re.compile(r"(?<![\w.-])[\w.-]{1,64}+:([^\s/]{1,128}?)@(?:tcp|unix)\(")
_SCHEME = re.compile(r"\b(?:[Bb]earer|BEARER|(?<=: )Basic|(?<=: )Token) ++([\w.~+/-]{8,}+=*+)", re.ASCII)


def find_logins(text: str) -> Iterator[Span]:
    for pattern in (_URL_PASSWORD, _URL_TOKEN, _DSN_PASSWORD) if "@" in text else ():
        for match in pattern.finditer(text):
            if not is_placeholder(match[1].strip("\"'")) and "[redacted:" not in match[1]:
                yield Span(*match.span(1), "password")
    for match in _SCHEME.finditer(text):
        token = match[1].rstrip(".")
        if not (is_placeholder(token) or is_wording(token)):
            yield Span(match.start(1), match.start(1) + len(token), "secret")
