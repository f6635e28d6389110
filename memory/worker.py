"""Runs the one background thread, which repairs indexes, fills in vectors, and does queued jobs and chores."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.db import connections

from memory.anchors import checking, placing, watch
from memory.core import outages, runtime, signals, wakeup
from memory.core.errors import explain
from memory.db.transactions import writing
from memory.documents import following
from memory.embedding import download
from memory.index import backlog, rebuild, vectors
from memory.jobs import priority, queue
from memory.learning import consolidation, contradictions
from memory.services import reply_log, slices
from memory.stats import tallies, usage
from memory.upkeep import daily
from memory.work import entries

logger = logging.getLogger(__name__)

IDLE_SECONDS = 2.0
QUIET_START_SECONDS = 300
_STEPS: list[Callable[[], bool]] = [
    rebuild.step,
    lambda: queue.run_for_a_turn(slices.JOB, slices.process_queued),
    following.step,
    backlog.step,  # After the slices: consolidation waits for their vectors, and would never get its turn.
    vectors.build,
    lambda: queue.run_for_a_turn(placing.JOB, placing.process_queued),
    lambda: queue.run_next(checking.JOB, checking.process_queued),
    lambda: queue.run_next(daily.JOB, daily.process_queued),
    lambda: consolidation.is_ready() and queue.run_next(contradictions.JOB, contradictions.process_queued),
    lambda: consolidation.is_ready() and queue.run_next(consolidation.JOB, consolidation.process_queued),
]


@dataclass(frozen=True)
class Chore:
    run: Callable[[], object]
    every_seconds: float
    first_after_seconds: float = 0.0


CHORES = (
    Chore(download.start_if_needed, every_seconds=5),
    Chore(usage.flush, every_seconds=30),
    Chore(tallies.flush, every_seconds=10),
    Chore(reply_log.flush, every_seconds=5),
    Chore(reply_log.drop_stale, every_seconds=3600),
    Chore(watch.check_recalled, every_seconds=IDLE_SECONDS),
    Chore(watch.check_those_in_use, every_seconds=60),
    Chore(entries.drop_expired, every_seconds=3600),
    Chore(daily.start_if_due, every_seconds=3600, first_after_seconds=QUIET_START_SECONDS),
)


def step() -> bool:
    """Do a little of each kind of work, so that none starves another, and return whether there was any."""
    if runtime.get(outages.Outage).error and not _guarded(_can_write_again):
        return False
    did_work = [_guarded(work) for work in _STEPS]  # A list, so that `any` skips none of them.
    return any(did_work)


class Worker(threading.Thread):
    def __init__(self, chores: Sequence[Chore]) -> None:
        super().__init__(name="helix-worker", daemon=True)
        self._stopping = threading.Event()
        self._due = {chore: time.monotonic() + chore.first_after_seconds for chore in chores}

    def run(self) -> None:
        work_waiting = runtime.get(wakeup.WorkWaiting)
        while not self._stopping.is_set():
            priority.wait_for_pause()
            work_waiting.clear()
            for chore, due in self._due.items():
                if time.monotonic() >= due:
                    _guarded(chore.run)
                    self._due[chore] = time.monotonic() + chore.every_seconds
            if step():
                signals.progressed.send_robust(Worker)
            else:
                work_waiting.wait(IDLE_SECONDS)
        _guarded(usage.flush)
        _guarded(tallies.flush)
        _guarded(reply_log.flush)
        connections.close_all()

    def stop(self, timeout: float) -> None:
        self._stopping.set()
        wakeup.wake_worker()
        self.join(timeout)


def _can_write_again() -> bool:
    """Try an empty write, and clear the outage if it succeeds.

    It comes before any job is run again, since a job may pay for a language model before it writes.
    """
    with writing():
        pass
    runtime.get(outages.Outage).error = None
    return True


def _guarded(work: Callable[[], object]) -> bool:
    try:
        return bool(work())
    except Exception as error:
        if not outages.is_outage(error):
            logger.exception("background work failed")
        else:
            outage = runtime.get(outages.Outage)
            if not outage.error:
                logger.exception("background work is held up")
            outage.error = explain(error)
        return False
