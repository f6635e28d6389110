"""Runs consolidation as queued jobs.

Judging happens outside the write lock, so a verdict is applied only if it still fits.
"""

from collections.abc import Iterable, Iterator

from memory.anchors import placing
from memory.core.caller import HELIX
from memory.core.errors import Conflict
from memory.embedding import download, selection
from memory.history.commits import commit
from memory.index import cache, rebuild, space
from memory.jobs import priority, queue
from memory.learning import contradictions
from memory.learning.consolidation import effects, planning
from memory.learning.consolidation.claims import claims_of
from memory.learning.consolidation.comparisons import Comparison, Rulings, compare
from memory.modelhost import Interrupted
from memory.models import Job, Unembedded

JOB = "consolidate"
IDS_PER_JOB = 8
IDS_PER_BATCH = 48  # About a second of the judge's time, which the worker's other jobs wait for.
MAX_PASSES = 12


def enqueue(ids: Iterable[str]) -> None:
    """Queue memories that were edited, moved or merged in, to be anchored and weighed against their scope."""
    ids = list(ids)
    placing.place(ids)
    queue.enqueue_ids(JOB, ids, per_job=IDS_PER_JOB, earlier_only=False)


def enqueue_new(ids: Iterable[str]) -> None:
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
    """Consolidate a job's memories and those of the jobs behind it, which the judge weighs in batches."""
    cache.get()
    jobs = queue.batch_from(job, max_ids=IDS_PER_BATCH)
    rulings = Rulings()
    comparisons = rulings.fetch_as_they_come(_comparisons(jobs))
    changed: set[str] = set()
    for comparison in comparisons:
        priority.yield_to_callers()
        changed |= _consolidate(comparison.renewed() if changed & comparison.ids else comparison, rulings)
    contradictions.check([memory_id for each in jobs for memory_id in each.payload["ids"]])
    queue.finish(*jobs)


def _comparisons(jobs: list[Job]) -> Iterator[Comparison]:
    for job in jobs:
        for memory_id in job.payload["ids"]:
            priority.yield_to_callers()
            if comparison := compare(memory_id, earlier_only=job.payload["earlier_only"]):
                yield comparison


def _consolidate(comparison: Comparison | None, rulings: Rulings) -> set[str]:
    """Apply the verdicts on one memory, and return the ids of the memories that they changed."""
    changed: set[str] = set()
    for _ in range(MAX_PASSES):
        if comparison is None or not (steps := planning.plan(comparison, rulings)):
            return changed
        involved = {claim.id: claim for step in steps for claim in (step.old, step.new)}
        with commit(actor=HELIX, action=effects.action_of(steps)) as change:
            if still_fits := claims_of(involved) == involved:
                change.follows_from(involved)
                effects.apply(change, steps)
                changed.update(involved)
        if still_fits and steps[0].act is not planning.Act.FOLD:
            return changed
        # The survivor of a fold may have more duplicates, and has now been said later than before.
        comparison = comparison.renewed(min(involved) if still_fits else "")
    raise Conflict("A memory kept changing while it was being compared with others.", "Helix will try again.")
