"""Queues work that must survive a crash. A job is queued in the transaction that acknowledges it."""

import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from itertools import accumulate
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from memory.core import identity, wakeup
from memory.core.errors import HelixError, NotFound
from memory.core.outages import is_outage
from memory.db import members
from memory.db.backend import backend
from memory.db.bulk import insert_rows
from memory.db.transactions import writing
from memory.jobs import priority
from memory.models import Job

logger = logging.getLogger(__name__)

MAX_DELAY_SECONDS = 3600
BULK_IDS = 50
TURN_SECONDS = 2.0
# A member's own daemon has their models and settings, so the others step in only when it is behind or gone.
OWN_DAEMON_FIRST = timedelta(seconds=10)
Handler = Callable[[Job], None]


def enqueue(kind: str, *payloads: Mapping[str, Any], is_bulk: bool = False, is_own: bool = False) -> None:
    """Queue a job for each payload. `is_own` keeps them from the other members' daemons."""
    now, member = timezone.now(), identity.own() if is_own else identity.acting()
    shared = {"kind": kind, "created_at": now, "run_after": now, "attempts": 0, "error": ""}
    shared |= {"is_bulk": is_bulk, "is_own": is_own, "member": member.device}
    with writing():
        insert_rows(Job, [{**shared, "payload": payload} for payload in payloads])
        transaction.on_commit(wakeup.wake_worker)


def enqueue_ids(kind: str, ids: Iterable[str], *, per_job: int, is_own: bool = False, **shared: object) -> None:
    """Queue work on memories, split into jobs short enough to take turns with others."""
    unique = list(dict.fromkeys(ids))
    payloads = [{"ids": unique[start : start + per_job], **shared} for start in range(0, len(unique), per_job)]
    if payloads:
        enqueue(kind, *payloads, is_bulk=len(unique) >= BULK_IDS, is_own=is_own)


def batch_from(job: Job, *, max_ids: int, alike_in: Sequence[str] = ()) -> list[Job]:
    """Return a job on memories with those behind it whose payloads agree on `alike_in`, up to `max_ids` more memories.

    One that has failed runs alone, so that it holds up no others.
    """
    if job.attempts:
        return [job]
    later = Job.objects.filter(kind=job.kind, attempts=0, pk__gt=job.pk, member=job.member, is_bulk=job.is_bulk)
    waiting = later.order_by("pk")[:max_ids]
    alike = [each for each in waiting if all(each.payload.get(key) == job.payload.get(key) for key in alike_in)]
    totals = accumulate(len(each.payload["ids"]) for each in alike)
    return [job, *(each for each, total in zip(alike, totals, strict=True) if total <= max_ids)]


def finish(*jobs: Job) -> None:
    """Delete finished jobs.

    A handler calls it in the transaction that stores its result, unless its work is harmless to repeat.
    """
    with writing():
        Job.objects.filter(pk__in=[job.pk for job in jobs]).delete()


def retry_failed() -> None:
    with writing():
        Job.objects.filter(attempts__gt=0).update(attempts=0, run_after=timezone.now())
        transaction.on_commit(wakeup.wake_worker)


def discard_failed(job_id: int) -> None:
    """Drop one of this member's failed jobs."""
    with writing():
        deleted, _ = Job.objects.filter(pk=job_id, attempts__gt=0, member=identity.own().device).delete()
    if not deleted:
        raise NotFound("You have no such failed job.", "It may have been tried again since.")


def run_next(kind: str, handler: Handler) -> bool:
    """Run the next due job of a kind, and return whether there was one. A failed job is kept and tried later."""
    now = timezone.now()
    due = Job.objects.filter(kind=kind, run_after__lte=now).order_by("is_bulk", "run_after", "pk")
    is_in_reach = Q(member=identity.own().device) | Q(created_at__lte=now - OWN_DAEMON_FIRST)
    with backend.claim_first(due.filter(is_in_reach)) as job:
        if job:
            _run(job, handler)
    return job is not None


def run_for_a_turn(kind: str, handler: Handler) -> bool:
    """Run due jobs of a kind for a moment. Under unbroken traffic turns are rare, and one job each falls behind."""
    until, did_work = time.monotonic() + TURN_SECONDS, False
    while time.monotonic() < until and run_next(kind, handler):
        did_work = True
        priority.yield_to_callers()
    return did_work


def _run(job: Job, handler: Handler) -> None:
    try:
        with identity.acting_for(members.identity_of(job.member)):
            handler(job)
    except Exception as error:
        if is_outage(error):
            raise
        logger.exception("job failed", extra={"kind": job.kind, "attempts": job.attempts + 1})
        delay = timedelta(seconds=min(4 ** (job.attempts + 1), MAX_DELAY_SECONDS))
        cause = str(error) if isinstance(error, HelixError) else type(error).__name__
        with writing():
            Job.objects.filter(pk=job.pk).update(
                attempts=job.attempts + 1, run_after=timezone.now() + delay, error=cause[:500]
            )
