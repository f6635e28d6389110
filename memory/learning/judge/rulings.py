from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from memory.modelhost import Inference

Entail = Callable[[Sequence[tuple[str, str]]], list[Inference]]


class Verdict(StrEnum):
    """In rising order of what a wrong verdict would cost."""

    DISTINCT = "distinct"
    CONFLICT = "conflict"
    DUPLICATE = "duplicate"
    SUPERSEDES = "supersedes"


class Ruling(NamedTuple):
    verdict: Verdict
    reason: str  # Never quotes either text, so it is safe to log.
