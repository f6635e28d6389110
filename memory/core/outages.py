"""Defines the outages of a team's database. The backend decides which of its errors is which."""

from dataclasses import dataclass

from memory.core.errors import HelixError, Unavailable, explain


class DatabaseUnavailable(Unavailable):
    """Signals that the database cannot be reached or used for now, through no fault of the current work."""


class ConnectionLost(DatabaseUnavailable):
    """Signals that the connection dropped, so the current work may or may not have been committed."""


class DatabaseRefuses(DatabaseUnavailable):
    """Signals that the database answers, but takes no writes from this daemon."""


def is_outage(error: Exception) -> bool:
    return isinstance(explain(error), DatabaseUnavailable)


@dataclass
class Outage:
    """Holds the error that stopped background work, until a write succeeds again."""

    error: HelixError | None = None
