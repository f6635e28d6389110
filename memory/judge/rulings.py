"""Defines what the judge can say of a pair."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    DUPLICATE = "duplicate"  # Each says what the other does.
    SUPERSEDES = "supersedes"  # The new one makes the old one false.
    CONFLICT = "conflict"  # It may, or it does in part: both stay, and are flagged.
    DISTINCT = "distinct"


class Ruling(NamedTuple):
    verdict: Verdict
    reason: str  # Never quotes either text, so it is safe to log.
    is_sure: bool = True  # False for a conflict that is only suspected.
