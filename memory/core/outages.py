"""Trouble with the team's database. The backend says what each of its errors means, and this reads that."""

from dataclasses import dataclass

from memory.core.errors import HelixError, Unavailable, explain


class DatabaseAway(Unavailable):
    """It cannot be reached or used for now, through no fault of the work at hand."""


class ConnectionLost(DatabaseAway):
    """Whether the work at hand was committed is not known."""


class DatabaseRefuses(DatabaseAway):
    """It answers, but takes no writes from this daemon."""


def is_outage(error: Exception) -> bool:
    return isinstance(explain(error), DatabaseAway)


@dataclass
class Outage:
    """What stopped background work, until a write succeeds again."""

    error: HelixError | None = None
