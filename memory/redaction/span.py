"""Defines the span of a secret, and the marker that replaces it."""

from typing import NamedTuple


class Span(NamedTuple):
    """Records where a detector found a secret, and of what kind."""

    start: int
    end: int
    kind: str


def marker(kind: str) -> str:
    return f"[redacted:{kind}]"
