"""Describes a memory as consolidation sees it: its state, and when it was last said."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from memory.core.vocabulary import Status
from memory.history.projection import states_of
from memory.history.state import MemoryState
from memory.models import Memory


@dataclass(frozen=True)
class Claim:
    state: MemoryState
    row: int
    said_at: datetime

    @property
    def id(self) -> str:
        return self.state.id

    @property
    def text(self) -> str:
        return self.state.content


def claims_of(ids: Iterable[str]) -> dict[str, Claim]:
    """Return a claim for each of these memories that is active.

    A repeat by the same speaker leaves no revision, yet it counts as the time said.
    """
    active = Memory.objects.filter(id__in=list(ids), status=Status.ACTIVE)
    local = {found[0]: found[1:] for found in active.values_list("id", "row", "freshness__retold_at")}
    claims = {}
    for state in states_of(local).values():
        row, retold_at = local[state.id]
        claims[state.id] = Claim(state, row, max(state.last_said_at, retold_at or state.last_said_at))
    return claims


def in_order_said(one: Claim, other: Claim) -> tuple[Claim, Claim]:
    """Order two claims by when they were said and, if said together, by when they were stored."""
    return (one, other) if (one.said_at, one.row) < (other.said_at, other.row) else (other, one)
