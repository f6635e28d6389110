"""Tells whether this memory is a team's. An agent that has a personal one beside it must know which is which."""

from helix_sdk.home import Home
from strands import live

NOTICE = (
    "This Helix memory is shared with the whole team, `global` included: personal facts belong in the personal one."
)


def is_shared() -> bool:
    """Return whether this is a team's home.

    It works while locked too, since agents keep the greeting that they get then.
    """
    return (live.current().home if live.is_ready() else Home.default()).team.exists()
