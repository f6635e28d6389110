"""Work that must survive a crash. A job is queued in the transaction that acknowledges it."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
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
Handler = Callable[[Job], None]


def enqueue(kind: str, *payloads: Mapping[str, Any]) -> None:
    now = timezone.now()
    shared = {"kind": kind, "created_at": now, "run_after": now, "attempts": 0, "error": ""}
    with writing():
        insert_rows(Job, [{**shared, "payload": payload} for payload in payloads])
        transaction.on_commit(wakeup.ring)


@contextmanager
def finishing(job: Job) -> Iterator[None]:
    """A handler stores its result inside this, so that the job is done exactly once."""
    with writing():
        yield
        Job.objects.filter(pk=job.pk).delete()


def run_next(handlers: Mapping[str, Handler]) -> bool:
    """Runs the oldest job that is due, and returns whether there was one. A failed job is kept and tried later."""
    job = Job.objects.filter(run_after__lte=timezone.now()).order_by("run_after", "pk").first()
    if job is None:
        return False
    try:
        handlers[job.kind](job)
    except Exception as error:
        logger.exception("job failed", extra={"kind": job.kind, "attempts": job.attempts + 1})
        delay = timedelta(seconds=min(4 ** (job.attempts + 1), MAX_DELAY_SECONDS))
        cause = str(error) if isinstance(error, HelixError) else type(error).__name__
        with writing():
            Job.objects.filter(pk=job.pk).update(
                attempts=job.attempts + 1, run_after=timezone.now() + delay, error=cause[:500]
            )
    return True
