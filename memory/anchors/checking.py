"""Compares a project's anchors with its code, as a queued job, and marks or clears its memories."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from memory.anchors import checkouts, kinds
from memory.anchors.branches import Branches
from memory.core import identity
from memory.core.errors import Unavailable
from memory.core.vocabulary import Status
from memory.db.transactions import writing, writing_locally
from memory.jobs import priority, queue
from memory.models import Anchor, Checkout, Job, Memory, Outdated
from memory.validation import clean_label

JOB = "check anchors"
ANCHORS_PER_JOB = 500
MAX_REASON_CHARS = 160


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
        rest = _check(job.payload["scope"], job.payload["after_row"], job.payload.get("state", ""))
    with writing():
        queue.finish(job)
        if rest:
            queue.enqueue(JOB, rest, is_bulk=True, is_own=True)


def _check(scope_pk: int, after_row: int, state: str) -> dict[str, object] | None:
    """Check one batch of anchors, and return the payload of the next job if more remain."""
    if not (known := checkouts.of_scope(scope_pk)):
        return None
    branches = Branches([Path(checkout.folder) for checkout in known])
    state = state or _state(branches, scope_pk)
    if state == known[0].checked_state:
        return None
    if last_row := _check_some(branches, scope_pk, after_row):
        return {"scope": scope_pk, "after_row": last_row, "state": state}
    with writing_locally():
        Checkout.objects.filter(scope_id=scope_pk).update(checked_state=state)
    return None


def _anchors_of(scope_pk: int) -> QuerySet[Anchor]:
    # As a subquery, so that the planner walks the anchors and not every memory of the scope.
    in_scope = Memory.objects.filter(row=OuterRef("memory_id"), scope_id=scope_pk, status=Status.ACTIVE)
    return Anchor.objects.filter(Exists(in_scope))


def _state(branches: Branches, scope_pk: int) -> str:
    """Return a hash that changes whenever a verdict could: with a commit, a checkout or an edit to an anchored file."""
    anchored = list(_anchors_of(scope_pk).values_list("pk", "memory_id", "path"))
    parts: list[object] = [anchored, branches.tips]
    for tree in branches.working:
        parts += tree.top, tree.head, tree.branch
        for path in sorted({path for *_, path in anchored}):
            with suppress(OSError):
                status = (tree.top / path).lstat()
                parts += path, status.st_mtime_ns, status.st_size
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _check_some(branches: Branches, scope_pk: int, after_row: int) -> int | None:
    """Check the anchors after a row, and return the last row checked if there may be more."""
    later = _anchors_of(scope_pk).filter(memory_id__gt=after_row).order_by("memory_id")
    rows = list(later.values_list("memory_id", flat=True)[:ANCHORS_PER_JOB])
    home_of = cache(branches.home_of)
    for memory in Memory.objects.filter(row__in=set(rows)).prefetch_related("anchors"):
        priority.yield_to_callers()
        problems, moved = [], []
        # An undo or a merge may have reworded it since it was anchored.
        for anchor in (anchor for anchor in memory.anchors.all() if anchor.name in memory.content):
            if (home := home_of(anchor.branch, anchor.commit)) is None:
                continue
            finding = kinds.check(anchor, home)
            if finding.problem and (home is branches.latest or kinds.check(anchor, branches.latest).problem):
                problems.append(finding.problem)
            elif finding.path not in ("", anchor.path):
                anchor.path, anchor.commit = finding.path, home.head
                moved.append(anchor)
        _record(memory, problems, moved)
    return rows[-1] if len(rows) == ANCHORS_PER_JOB else None


def _record(memory: Memory, problems: list[str], moved: list[Anchor]) -> None:
    reason = clean_label("; ".join(problems)[:MAX_REASON_CHARS], field="reason")
    mark = Outdated.objects.filter(memory=memory)
    if not moved and reason == (mark.values_list("reason", flat=True).first() or ""):
        return
    with writing():
        # Its anchors are gone if it was confirmed, reworded or purged meanwhile.
        if not Anchor.objects.filter(pk__in=[anchor.pk for anchor in memory.anchors.all()]).exists():
            return
        Anchor.objects.bulk_update(moved, ["path", "commit"])
        if not reason:
            mark.delete()
        elif not mark.update(reason=reason):
            Outdated.objects.create(memory=memory, member=identity.own().device, reason=reason, since=timezone.now())
