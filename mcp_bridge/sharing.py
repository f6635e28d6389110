"""Whether this memory is a team's. An agent that has a personal one beside it must know which is which."""

from helix_sdk.home import Home
from strands import live

NOTICE = (
    "This Helix memory is shared with the whole team, `global` included: personal facts belong in the personal one."
)


def is_shared() -> bool:
    """A daemon that is locked greets agents too, and they keep that greeting."""
    return (live.current().home if live.is_ready() else Home.default()).team.exists()
