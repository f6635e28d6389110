"""Compares a project's anchors with its code, as a queued job, and marks or clears its memories."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from memory.anchors import anchoring, backfill, checkouts, marks, placing
from memory.anchors.branches import Branches
from memory.core.errors import Unavailable
from memory.db.transactions import writing, writing_locally
from memory.jobs import priority, queue
from memory.models import Anchor, Checkout, Job, Memory, Scope

JOB = "check anchors"
ANCHORS_PER_JOB = 500


def check_soon(scope_pks: Iterable[int] | None = None) -> None:
    """Queue a check of these projects, or of all, unless enough are there already."""
    known = set(Checkout.objects.values_list("scope_id", flat=True))
    queued = Counter(payload["scope"] for payload in Job.objects.filter(kind=JOB).values_list("payload", flat=True))
    # The first may be running, and may have looked at the code before its latest change.
    waiting = {scope_pk for scope_pk, count in queued.items() if count > 1}
    wanted = known if scope_pks is None else known & set(scope_pks)
    if due := wanted - waiting:
        queue.enqueue(JOB, *({"scope": scope_pk, "after_row": 0} for scope_pk in sorted(due)), is_own=True)


def process_queued(job: Job) -> None:
    rest = None
    with suppress(Unavailable):  # A repository that git cannot read marks nothing outdated.
        rest = _check(job.payload)
    with writing():
        queue.finish(job)
        if rest:
            queue.enqueue(JOB, rest, is_bulk=True, is_own=True)


def _check(payload: dict[str, Any]) -> dict[str, Any] | None:
    """Anchor a batch of memories from elsewhere, or check a batch of anchors. Return the next job's payload, if any."""
    if not (known := checkouts.of_scope(payload["scope"])):
        return None
    scope = Scope.objects.get(pk=payload["scope"])
    branches = Branches([Path(checkout.folder) for checkout in known])
    if not payload["after_row"] and (progress := backfill.anchor_some(known, branches, payload.get("backfill", {}))):
        return {**payload, "backfill": progress}
    state = payload.get("state") or _state(branches, scope)
    if state == known[0].checked_state:
        return None
    if last_row := _check_some(branches, scope, payload["after_row"]):
        return {"scope": scope.pk, "after_row": last_row, "state": state}
    _unmark_those_that_left(scope)
    with writing_locally():
        Checkout.objects.filter(scope_id=scope.pk).update(checked_state=state)
    return None


def _anchors_of(scope: Scope) -> QuerySet[Anchor]:
    # As a subquery, so that the planner walks the anchors and not every memory of the scope.
    in_scope = anchoring.anchorable().filter(row=OuterRef("memory_id"), scope=scope)
    return Anchor.objects.made_in(scope).filter(Exists(in_scope))


def _state(branches: Branches, scope: Scope) -> str:
    """Return a hash that changes whenever a verdict could: with a commit, a checkout or an edit to an anchored file."""
    # A memory's time is there because a move and its undo drop the marks, and leave all else as it was.
    anchored = list(_anchors_of(scope).values_list("pk", "memory_id", "memory__updated_at", "said_at", "path"))
    parts: list[object] = [anchored, branches.tips]
    for tree in branches.working:
        parts += tree.top, tree.head, tree.branch
        for path in sorted({path for *_, path in anchored}):
            with suppress(OSError):
                status = (tree.top / path).lstat()
                parts += path, status.st_mtime_ns, status.st_size
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _check_some(branches: Branches, scope: Scope, after_row: int) -> int | None:
    """Check the anchors after a row, and return the last row checked if there may be more."""
    later = _anchors_of(scope).filter(memory_id__gt=after_row).order_by("memory_id")
    rows = list(later.values_list("memory_id", flat=True)[:ANCHORS_PER_JOB])
    tree_for = cache(branches.tree_for)
    own_anchors = Prefetch("anchors", Anchor.objects.made_in(scope))
    for memory in Memory.objects.filter(row__in=set(rows)).prefetch_related(own_anchors):
        priority.yield_to_callers()
        anchors = list(memory.anchors.all())
        # An undo or a merge may have reworded it since it was anchored.
        named = [anchor for anchor in anchors if anchor.name in memory.content]
        marks.record(memory, anchors, marks.judge(memory, named, branches, tree_for))
    return rows[-1] if len(rows) == ANCHORS_PER_JOB else None


def _unmark_those_that_left(scope: Scope) -> None:
    """Clear the marks of memories that an undo or a sync took to a scope in which they have no anchors."""
    is_marked = Q(memory__outdated_marks__isnull=False) | Q(memory__code_changes__isnull=False)
    elsewhere = Anchor.objects.made_in(scope).filter(is_marked).exclude(memory__scope=scope)
    left = anchoring.anchorable().filter(row__in=elsewhere.values("memory_id")).select_related("scope")
    if ids := [memory.id for memory in left if not Anchor.objects.made_in(memory.scope).filter(memory=memory).exists()]:
        with writing():
            placing.unmark(ids)
