"""Trouble with the team's database. The backend says what each of its errors means, and this reads that."""

from memory.errors import Unavailable, explain


class DatabaseAway(Unavailable):
    """It cannot be reached or used for now, through no fault of the work at hand."""


def is_outage(error: Exception) -> bool:
    return isinstance(explain(error), DatabaseAway)
