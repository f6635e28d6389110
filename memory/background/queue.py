"""Work that must survive a crash. A job is queued in the transaction that acknowledges it."""

import logging
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from memory.background import wakeup
from memory.database import insert_rows, writing
from memory.errors import HelixError
from memory.models import Job

logger = logging.getLogger(__name__)

MAX_DELAY_SECONDS = 3600
BULK_IDS = 50
Handler = Callable[[Job], None]


def enqueue(kind: str, *payloads: Mapping[str, Any], is_bulk: bool = False) -> None:
    now = timezone.now()
    shared = {"kind": kind, "created_at": now, "run_after": now, "attempts": 0, "error": ""}
    with writing():
        insert_rows(Job, [{**shared, "payload": payload, "is_bulk": is_bulk} for payload in payloads])
        transaction.on_commit(wakeup.ring)


def enqueue_ids(kind: str, ids: Iterable[str], *, per_job: int, **shared: object) -> None:
    """Work on memories, in jobs short enough to take turns with others."""
    unique = list(dict.fromkeys(ids))
    payloads = [{"ids": unique[start : start + per_job], **shared} for start in range(0, len(unique), per_job)]
    if payloads:
        enqueue(kind, *payloads, is_bulk=len(unique) >= BULK_IDS)


def finish(job: Job) -> None:
    """A handler calls it in the transaction that stores its result, unless its work is harmless to repeat."""
    with writing():
        Job.objects.filter(pk=job.pk).delete()


def retry_failed() -> None:
    with writing():
        Job.objects.filter(attempts__gt=0).update(attempts=0, run_after=timezone.now())
        transaction.on_commit(wakeup.ring)


def run_next(kind: str, handler: Handler) -> bool:
    """Runs the next due job of a kind, and returns whether there was one. A failed job is kept and tried later."""
    job = Job.objects.filter(kind=kind, run_after__lte=timezone.now()).order_by("is_bulk", "run_after", "pk").first()
    if job is None:
        return False
    try:
        handler(job)
    except Exception as error:
        logger.exception("job failed", extra={"kind": job.kind, "attempts": job.attempts + 1})
        delay = timedelta(seconds=min(4 ** (job.attempts + 1), MAX_DELAY_SECONDS))
        cause = str(error) if isinstance(error, HelixError) else type(error).__name__
        with writing():
            Job.objects.filter(pk=job.pk).update(
                attempts=job.attempts + 1, run_after=timezone.now() + delay, error=cause[:500]
            )
    return True
