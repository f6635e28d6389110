"""Anchors the memories that reached a project with no working copy at hand: by import, merge, sync, move or undo."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from memory.anchors import anchoring
from memory.anchors.branches import Branches
from memory.db.transactions import writing_locally
from memory.history.commits import current_version
from memory.jobs import priority
from memory.models import Checkout, Memory, Provenance, Revision

MEMORIES_PER_JOB = 50


def anchor_some(known: Sequence[Checkout], branches: Branches, progress: dict[str, Any]) -> dict[str, Any] | None:
    """Anchor one batch, and return the progress to go on from if more remain."""
    furthest = max(known, key=lambda checkout: checkout.anchored_version)
    version, trunk_date = progress.get("version") or current_version(), branches.trunk_date()
    if (version, trunk_date) == (furthest.anchored_version, furthest.anchored_until):
        return None
    due = _due(furthest, has_trunk_moved=trunk_date != furthest.anchored_until).filter(row__gt=progress.get("row", 0))
    batch = list(due.select_related("scope").prefetch_related("provenance").order_by("row")[:MEMORIES_PER_JOB])
    for memory in batch:
        priority.yield_to_callers()
        anchoring.anchor_by_date(memory, branches)
    if len(batch) == MEMORIES_PER_JOB:
        return {"version": version, "row": batch[-1].row}
    with writing_locally():
        Checkout.objects.filter(scope_id=furthest.scope_id).update(anchored_version=version, anchored_until=trunk_date)
    return None


def _due(checkout: Checkout, *, has_trunk_moved: bool) -> QuerySet[Memory]:
    memories = anchoring.anchorable().filter(scope_id=checkout.scope_id)
    if not checkout.anchored_version or (has_trunk_moved and checkout.anchored_until is None):
        return memories
    is_due = Q(id__in=Revision.objects.filter(commit_id__gt=checkout.anchored_version).values("subject"))
    if has_trunk_moved:
        # The clone may have been behind when these arrived, and only now have the code that they speak of.
        is_due |= Q(Exists(Provenance.objects.filter(memory=OuterRef("pk"), said_at__gt=checkout.anchored_until)))
    return memories.filter(is_due)
