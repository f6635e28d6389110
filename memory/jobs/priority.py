"""Pauses bulk work while a caller waits.

Python runs one thread at a time, and a search gives up its turn at every query and array operation. Beside a busy
thread it would wait for each of those hundreds of turns to come back.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from memory.core import runtime

# Under unbroken traffic, bulk work still gets a share.
MAX_YIELD_SECONDS = 0.02
MAX_BURST_SECONDS = 0.5
PAUSE_SECONDS = 0.02


@dataclass
class Traffic:
    changed: threading.Condition = field(default_factory=threading.Condition)
    waiting_callers: int = 0
    calls: int = 0
    last_call_ended: float = 0.0

    @property
    def is_paused(self) -> bool:
        return not self.waiting_callers and time.monotonic() - self.last_call_ended >= PAUSE_SECONDS


@contextmanager
def caller_waiting() -> Iterator[None]:
    traffic = runtime.get(Traffic)
    with traffic.changed:
        traffic.waiting_callers += 1
        traffic.calls += 1
    try:
        yield
    finally:
        with traffic.changed:
            traffic.waiting_callers -= 1
            traffic.last_call_ended = time.monotonic()
            traffic.changed.notify_all()


def calls_so_far() -> int:
    return runtime.get(Traffic).calls


def wait_for_pause() -> None:
    """Let a burst of calls run on for a while, before a piece of work that cannot pause midway."""
    traffic, deadline = runtime.get(Traffic), time.monotonic() + MAX_BURST_SECONDS
    while not traffic.is_paused and time.monotonic() < deadline:
        time.sleep(PAUSE_SECONDS / 2)


def yield_to_callers() -> None:
    """Wait briefly while a caller does. Call it between small pieces of work, and never under the write lock."""
    traffic = runtime.get(Traffic)
    if traffic.waiting_callers:
        with traffic.changed:
            traffic.changed.wait_for(lambda: not traffic.waiting_callers, MAX_YIELD_SECONDS)
