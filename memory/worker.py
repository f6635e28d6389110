"""The one background thread: it repairs indexes, fills in vectors, runs queued jobs and does periodic chores."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from django.db import connections

from memory.anchors import checking, placing, watch
from memory.core import outages, signals, wakeup
from memory.core.errors import explain
from memory.db.access import writing
from memory.embedding import download
from memory.index import backlog, rebuild, vectors
from memory.jobs import priority, queue
from memory.learning import consolidation
from memory.services import slices
from memory.stats import tallies, usage
from memory.upkeep import daily

logger = logging.getLogger(__name__)

IDLE_SECONDS = 2.0
QUIET_START_SECONDS = 300
_STEPS: list[Callable[[], bool]] = [
    rebuild.step,
    lambda: queue.run_next(slices.JOB, slices.process_queued),
    backlog.step,  # After the slices: consolidation waits for their vectors, and would never get its turn.
    vectors.build,
    lambda: queue.run_next(placing.JOB, placing.process_queued),
    lambda: queue.run_next(checking.JOB, checking.process_queued),
    lambda: queue.run_next(daily.JOB, daily.process_queued),
    lambda: consolidation.is_ready() and queue.run_next(consolidation.JOB, consolidation.process_queued),
]


@dataclass
class Chore:
    run: Callable[[], object]
    every_seconds: float
    due: float = 0.0


_chores = [
    Chore(download.start_if_needed, every_seconds=5),
    Chore(usage.flush, every_seconds=30),
    Chore(tallies.flush, every_seconds=10),
    Chore(watch.check_recalled, every_seconds=IDLE_SECONDS),
    Chore(watch.check_those_in_use, every_seconds=60),
    Chore(daily.start_if_due, every_seconds=3600, due=time.monotonic() + QUIET_START_SECONDS),
]


def schedule(run: Callable[[], object], *, every_seconds: float) -> None:
    """For an app's `ready`. The first run comes as soon as the worker starts."""
    _chores.append(Chore(run, every_seconds))


def step() -> bool:
    """A little of each kind of work, so that none starves another. Returns whether there was any."""
    if outages.holding_up and not _guarded(_can_write_again):
        return False
    return sum(map(_guarded, _STEPS)) > 0


class Worker(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="helix-worker", daemon=True)
        self._stopping = threading.Event()

    def run(self) -> None:
        while not self._stopping.is_set():
            priority.wait_for_pause()
            wakeup.bell.clear()
            for chore in _chores:
                if time.monotonic() >= chore.due:
                    _guarded(chore.run)
                    chore.due = time.monotonic() + chore.every_seconds
            if step():
                signals.progressed.send_robust(Worker)
            else:
                wakeup.bell.wait(IDLE_SECONDS)
        _guarded(usage.flush)
        _guarded(tallies.flush)
        connections.close_all()

    def stop(self, timeout: float) -> None:
        self._stopping.set()
        wakeup.ring()
        self.join(timeout)


def _can_write_again() -> bool:
    """Asked before any job is run again, since a job may pay for a language model before it writes."""
    with writing():
        pass
    outages.holding_up = None
    return True


def _guarded(work: Callable[[], object]) -> bool:
    try:
        return bool(work())
    except Exception as error:
        if not outages.is_outage(error):
            logger.exception("background work failed")
        else:
            if not outages.holding_up:
                logger.exception("background work is held up")
            outages.holding_up = explain(error)
        return False
