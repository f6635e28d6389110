"""Runs consolidation as queued jobs.

Judging happens outside the write lock, so a verdict is applied only if it still fits.
"""

from collections.abc import Iterable

from memory.anchors import placing
from memory.core.caller import HELIX
from memory.core.errors import Conflict
from memory.core.vocabulary import Status
from memory.embedding import download, selection
from memory.history.commits import commit
from memory.index import cache, rebuild, space
from memory.jobs import priority, queue
from memory.learning.consolidation import effects, neighbours, planning
from memory.learning.consolidation.claims import claims_of
from memory.modelhost import Interrupted
from memory.models import Job, Memory, Unembedded

JOB = "consolidate"
IDS_PER_JOB = 8
MAX_PASSES = 12


def consider(ids: Iterable[str]) -> None:
    """Queue memories that were edited, moved or merged in, to be anchored and weighed against their scope."""
    ids = list(ids)
    placing.place(ids)
    queue.enqueue_ids(JOB, ids, per_job=IDS_PER_JOB, earlier_only=False)


def consider_new(ids: Iterable[str]) -> None:
    """Queue new memories to be compared with those stored before them.

    The outcome is then the same however far the worker lags.
    """
    queue.enqueue_ids(JOB, ids, per_job=IDS_PER_JOB, earlier_only=True)


def is_ready() -> bool:
    """Say whether consolidation can run.

    It finds neighbours through the indexes, so it waits for them, unless vectors cannot be had at all.
    """
    if download.running() or rebuild.is_degraded() or space.mismatch():
        return False
    error = selection.last_error()
    return not Unembedded.objects.exists() or (error is not None and not isinstance(error, Interrupted))


def process_queued(job: Job) -> None:
    cache.get()
    for memory_id in job.payload["ids"]:
        priority.yield_to_callers()
        _consolidate(memory_id, earlier_only=job.payload["earlier_only"])
    queue.finish(job)


def _consolidate(memory_id: str, *, earlier_only: bool) -> None:
    newest_row = None
    for _ in range(MAX_PASSES):
        memory = Memory.objects.filter(id=memory_id, status=Status.ACTIVE).first()
        if memory is None:
            return
        if earlier_only:
            newest_row = newest_row or memory.row
        near = neighbours.around(memory, newest_row=newest_row)
        claims = claims_of([memory_id, *near]) if near else {}
        if memory_id not in claims or not (steps := planning.plan(memory_id, claims, near)):
            return
        with commit(actor=HELIX, action=effects.action_of(steps)) as change:
            involved = {claim.id: claim for step in steps for claim in (step.old, step.new)}
            if claims_of(involved) != involved:
                continue
            effects.apply(change, steps)
        if steps[0].act is not planning.Act.FOLD:
            return
        # The survivor may have more duplicates, and has now been said later than before.
        memory_id = min(involved)
    raise Conflict("A memory kept changing while it was being compared with others.", "Helix will try again.")
