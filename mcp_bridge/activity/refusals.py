"""Records the calls that are turned away before they reach a tool or a resource."""

import time
from collections import deque

from mcp_bridge.activity.journal import Call, Unsaved
from memory.core import runtime
from memory.core.caller import Caller
from memory.core.errors import HelixError

UNKNOWN_TOOL, UNKNOWN_RESOURCE = "unknown tool", "unknown resource"
STRANGER = "unknown token"  # No agent's name has a space.
STRANGERS_AN_HOUR = 10


class Strangers(deque[float]):
    """Holds when the latest calls with an unknown token were recorded."""

    def __init__(self) -> None:
        super().__init__(maxlen=STRANGERS_AN_HOUR)


def record(agent: str, action: str, error: HelixError) -> None:
    nowhere = Caller(agent, scopes=())  # It reached no scope, so the entry names none.
    runtime.get(Unsaved).append(Call(nowhere, action, writes=False, error=error.code))


def record_stranger(action: str, error: HelixError) -> None:
    """Record a call with an unknown token, but so few that they cannot push the agents' own out of the log."""
    seen, now = runtime.get(Strangers), time.monotonic()
    if len(seen) < STRANGERS_AN_HOUR or now - seen[0] > 3600:
        seen.append(now)
        record(STRANGER, action, error)
