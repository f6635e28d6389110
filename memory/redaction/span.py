from typing import NamedTuple


class Span(NamedTuple):
    """Where a detector found a secret, and of what kind."""

    start: int
    end: int
    kind: str


def marker(kind: str) -> str:
    return f"[redacted:{kind}]"
