"""Runs the daily upkeep: archives what has faded, drops old counts and answers, and compacts the store."""

from datetime import timedelta

from django.utils import timezone

from memory.core import options
from memory.core.days import today
from memory.db import maintenance
from memory.db.transactions import writing
from memory.index import rebuild
from memory.jobs import priority, queue
from memory.models import CachedAnswer, Job
from memory.stats import tallies
from memory.stats.tallies import Counted
from memory.upkeep import archiving

JOB = "upkeep"
ANSWERS_KEPT = timedelta(days=30)
# Compaction holds up writers, so the daily upkeep does it only when this share of the file is free pages.
WORTH_COMPACTING = 0.1
BATCHES_PER_JOB = 10


def start(*, compact: bool) -> None:
    """Queue the upkeep job. With `compact`, the store is compacted however little there is to gain."""
    with writing():
        if compact or not Job.objects.filter(kind=JOB).exists():
            queue.enqueue(JOB, {"after_row": 0, "compact": compact}, is_bulk=True, is_own=True)


def start_if_due() -> None:
    """Queue the daily upkeep unless it has run today.

    The last run is on record, so a daemon that is often restarted neither skips nor repeats it.
    """
    if not any(tally.counter == Counted.UPKEEP for tally in tallies.since(today())):
        tallies.count(Counted.UPKEEP, "rounds")
        start(compact=False)


def process_queued(job: Job) -> None:
    after_row: int | None = job.payload["after_row"]
    for _ in range(BATCHES_PER_JOB):
        priority.yield_to_callers()
        if after_row is None or (after_row := archiving.archive_some(after_row)) is None:
            _tidy(compact=job.payload["compact"])
            queue.finish(job)
            return
    with writing():
        Job.objects.filter(pk=job.pk).update(payload={**job.payload, "after_row": after_row})


def _tidy(*, compact: bool) -> None:
    tallies.drop_old()
    with writing():
        CachedAnswer.objects.filter(at__lt=timezone.now() - ANSWERS_KEPT).delete()
    if compact or (options.current().compact_daily and maintenance.free_share() > WORTH_COMPACTING):
        rebuild.compact()
