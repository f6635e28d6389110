"""Anchors memories that are new, reworded or said again, as a queued job."""

from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from memory.anchors import anchoring, checkouts
from memory.anchors.branches import Branches
from memory.anchors.mentions import mentions_in
from memory.anchors.trees import head_of
from memory.core.errors import Unavailable
from memory.core.vocabulary import GLOBAL
from memory.history.state import MemoryState
from memory.jobs import priority, queue
from memory.models import Anchor, Checkout, CodeChange, Job, Memory, Outdated, SaidInCheckout
from memory.recall.lookup import survivor_of
from memory.scopes.repository import repository_at

JOB = "anchor"
IDS_PER_JOB = 25
IDS_PER_BATCH = 50
# What is stored longer than this after it was said, as from an old transcript, was not about today's working copy.
JUST_SAID = timedelta(hours=1)


def place_new(states: Sequence[MemoryState], folder: str) -> None:
    """Queue what was said here to be anchored. The commit is noted now, since it may change before the job runs."""
    if not (ids := [state.id for state in states if state.scope != GLOBAL and mentions_in(state.content)]):
        return
    if (repository := repository_at(folder)) and repository.has_storable_path:
        _enqueue(ids, folder=str(repository.top), commit=head_of(repository.top), is_said_here=True)
    elif Checkout.objects.exists():
        _enqueue(ids, folder="", commit="", is_said_here=True)


def place(ids: Iterable[str]) -> None:
    """Queue memories to be anchored to the code of the time when they were said. Sound anchors stay."""
    if (ids := list(ids)) and Checkout.objects.exists():
        _enqueue(ids, folder="", commit="", is_said_here=False)


def renew(states: Sequence[MemoryState], folder: str) -> None:
    """Clear the marks of memories that were just confirmed or reworded, and anchor them to today's code."""
    if ids := [state.id for state in states]:
        anchoring.clear_marks(Memory.objects.filter(id__in=ids))
        Anchor.objects.filter(memory__id__in=ids).update(said_at=None)
        place_new(states, folder)


def withdraw(ids: set[str]) -> None:
    """Take memories out of the waiting jobs, which would anchor them for a change that has been undone."""
    for job in Job.objects.filter(kind=JOB):
        if not ids.isdisjoint(job.payload["ids"]):
            rest = [each for each in job.payload["ids"] if each not in ids]
            Job.objects.filter(pk=job.pk).update(payload={**job.payload, "ids": rest})


def said_again(states: Sequence[MemoryState], folder: str, *, only_recalled: Container[str]) -> None:
    """Take an exact repeat as a confirmation.

    An agent that only repeats what it was shown cannot settle an outdated memory, which waits for the owner.
    """
    if naming := [state for state in states if state.scope != GLOBAL and mentions_in(state.content)]:
        marks = Outdated.all_members.filter(memory__id__in=[state.id for state in naming if state.id in only_recalled])
        waiting = set(marks.values_list("memory__id", flat=True))
        renew([state for state in naming if state.id not in waiting], folder)


def unmark(ids: Sequence[str]) -> None:
    """Remove all that is shown about the code of moved or reworded memories. Their anchors stay, for an undo."""
    Outdated.all_members.filter(memory__id__in=ids).delete()
    CodeChange.objects.filter(memory__id__in=ids).delete()


def unanchor(ids: Sequence[str]) -> None:
    Anchor.objects.filter(memory__id__in=ids).delete()
    unmark(ids)


def move_to_survivor(*, from_row: int, to_row: int) -> None:
    """Give the survivor of a fold the anchors of whichever was said last, since that confirms the other."""
    anchors = list(Anchor.objects.filter(memory_id__in=[from_row, to_row]))
    oldest_first = sorted(anchors, key=lambda anchor: anchor.said_at.timestamp() if anchor.said_at else 0)
    kept = {(anchor.scope_uid, anchor.kind, anchor.name): anchor.pk for anchor in oldest_first}.values()
    Anchor.objects.filter(memory_id__in=[from_row, to_row]).exclude(pk__in=list(kept)).delete()
    Anchor.objects.filter(memory_id=from_row).update(memory_id=to_row)
    if seen := SaidInCheckout.objects.filter(memory_id__in=[from_row, to_row]).order_by("said_at").last():
        SaidInCheckout(memory_id=to_row, scope_uid=seen.scope_uid, said_at=seen.said_at).save()
    Outdated.all_members.filter(memory_id=from_row).delete()
    CodeChange.objects.filter(memory_id=from_row).delete()
    CodeChange.objects.filter(memory_id=to_row).update(changed="")


def process_queued(job: Job) -> None:
    """Anchor the memories of every waiting job from the same place, since reading a repository is most of the cost."""
    jobs = queue.batch_from(job, max_ids=IDS_PER_BATCH, alike_in=("folder", "commit", "is_said_here"))
    written_in = checkouts.register(job.payload["folder"])
    job_of = {memory.row: each for each in jobs for memory in map(survivor_of, each.payload["ids"]) if memory}
    wanted = anchoring.anchorable().filter(row__in=job_of)
    memories = list(wanted.select_related("scope").prefetch_related("provenance"))
    for scope_pk in {memory.scope_id for memory in memories}:
        if known := checkouts.of_scope(scope_pk):
            commit = job.payload["commit"] if written_in and written_in.scope_id == scope_pk else None
            branches = Branches([Path(checkout.folder) for checkout in known])
            _anchor([(each, job_of[each.row]) for each in memories if each.scope_id == scope_pk], branches, commit)
    queue.finish(*jobs)


def _anchor(memories: list[tuple[Memory, Job]], branches: Branches, commit: str | None) -> None:
    working = branches.latest
    if commit is None or (commit and not working.has_commit(commit)):
        commit = working.head
    for memory, job in memories:
        priority.yield_to_callers()
        is_said_here = job.payload.get("is_said_here", bool(job.payload["folder"]))
        with suppress(Unavailable):  # A repository that git cannot read has nothing to anchor to.
            if is_said_here and job.created_at - anchoring.last_told_at(memory) < JUST_SAID:
                anchoring.anchor_as_seen(memory, branches, commit)
            else:
                anchoring.anchor_by_date(memory, branches)


def _enqueue(ids: list[str], *, folder: str, commit: str, is_said_here: bool) -> None:
    queue.enqueue_ids(
        JOB, ids, per_job=IDS_PER_JOB, is_own=True, folder=folder, commit=commit, is_said_here=is_said_here
    )
