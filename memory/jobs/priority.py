"""Bulk work pauses while a caller waits.

Python runs one thread at a time, and a search gives up its turn at every query and array operation. Beside a busy
thread it would wait for each of those hundreds of turns to come back.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# Under unbroken traffic, bulk work still gets a share.
MAX_YIELD_SECONDS = 0.02
MAX_BURST_SECONDS = 0.5
PAUSE_SECONDS = 0.02

_changed = threading.Condition()
_waiting_callers = 0
_calls = 0
_last_call_ended = 0.0


@contextmanager
def caller_waiting() -> Iterator[None]:
    global _waiting_callers, _calls, _last_call_ended
    with _changed:
        _waiting_callers += 1
        _calls += 1
    try:
        yield
    finally:
        with _changed:
            _waiting_callers -= 1
            _last_call_ended = time.monotonic()
            _changed.notify_all()


def calls_so_far() -> int:
    return _calls


def wait_for_pause() -> None:
    """Lets a burst of calls run on for a while, before a piece of work that cannot pause midway."""
    deadline = time.monotonic() + MAX_BURST_SECONDS
    while (_waiting_callers or time.monotonic() - _last_call_ended < PAUSE_SECONDS) and time.monotonic() < deadline:
        time.sleep(PAUSE_SECONDS / 2)


def yield_to_callers() -> None:
    """Call it between small pieces of work, and never while holding the write lock."""
    if _waiting_callers:
        with _changed:
            _changed.wait_for(lambda: not _waiting_callers, MAX_YIELD_SECONDS)
