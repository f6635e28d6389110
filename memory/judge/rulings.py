from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from memory.modelhost import Inference

Entail = Callable[[Sequence[tuple[str, str]]], list[Inference]]
SURE = 0.8  # The probability from which the model is believed.


class Verdict(StrEnum):
    DUPLICATE = "duplicate"  # Each says what the other does.
    SUPERSEDES = "supersedes"  # The new one makes the old one false.
    CONFLICT = "conflict"  # It may: both stay, and are flagged.
    DISTINCT = "distinct"


class Ruling(NamedTuple):
    verdict: Verdict
    reason: str  # Never quotes either text, so it is safe to log.
