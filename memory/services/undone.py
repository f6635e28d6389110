"""Brings back, after an undo or a rollback, what is known about memories but is in no version."""

from django.db.models import QuerySet
from django.utils import timezone

from memory.anchors import checking, earlier
from memory.db.transactions import writing
from memory.documents import stopping
from memory.history import timeline, undo
from memory.history.projection import states_of
from memory.models import Commit, Memory, Revision
from memory.models.local import ForgetRequest
from memory.work import entries


def on_committed(*, version: int, action: str, **_: object) -> None:
    if action in ("undo", "rollback"):
        memories = Memory.objects.filter(id__in=Revision.objects.filter(commit_id=version).values("subject"))
        with writing():
            earlier.put_back(memories)
            _reopen_requests(memories)
            stopping.follow_again(memories)
            checking.check_soon(set(memories.values_list("scope_id", flat=True).distinct()))
        if kept := entries.set_aside_ids():
            entries.bring_back(undo.forgotten_by_going_back(states_of(kept).values()))


def _reopen_requests(memories: QuerySet[Memory]) -> None:
    """Ask again where the answer to an agent's request to forget was undone. Any later change counts as an answer."""
    for request in ForgetRequest.objects.filter(memory__in=memories).select_related("memory"):
        asked_at = Commit.objects.filter(at__lte=request.since).values_list("version", flat=True).last() or 0
        then, now = (timeline.lineages([request.memory.id], at=at)[request.memory.id].memory for at in (asked_at, None))
        if then == now:
            ForgetRequest.objects.filter(pk=request.pk).update(since=timezone.now())
