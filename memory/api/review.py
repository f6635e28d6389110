"""Serves the REST routes that review conflicts and outdated memories, and that purge."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.utils import timezone
from ninja import Field, Router, Schema
from pydantic import AwareDatetime

from memory.api.common import caller_of
from memory.api.memories import Changed, Forget, Ids
from memory.api.shapes import MemoryOut, memories_out
from memory.core.limits import MAX_PAGE
from memory.models.local import ForgetRequest
from memory.scopes.names import EVERY_SCOPE
from memory.scopes.resolve import view_for
from memory.services import curate, purge, review

router = Router()


class ConflictOut(Schema):
    older: MemoryOut
    newer: MemoryOut
    reason: str
    since: datetime


class OutdatedOut(Schema):
    memory: MemoryOut
    reason: str
    since: datetime
    is_request: bool = Field(description="An agent asked to forget it.")


class ReplacementOut(Schema):
    older: MemoryOut
    newer: MemoryOut
    since: datetime


class Replacements(Schema):
    replaced: list[ReplacementOut]
    total: int


class ReviewQueue(Schema):
    conflicts: list[ConflictOut]
    outdated: list[OutdatedOut]
    conflict_count: int = Field(description="All that are open, whatever the limit.")
    outdated_count: int
    read_at: datetime


class Settlement(Schema):
    older: str
    newer: str
    keep: review.Keep


class KeepAll(Schema):
    scope: str = EVERY_SCOPE
    flagged_by: AwareDatetime = Field(
        description="The queue's `read_at`. A conflict that was flagged later stays open."
    )


class PurgeOut(Schema):
    ids: list[str] = Field(description="With the duplicates that had been folded into them.")
    version: int
    remaining: list[str] = Field(description="Each says where a copy still is.")


@router.get("/review", response=ReviewQueue)
def get_review_queue(request: HttpRequest, scope: str = EVERY_SCOPE, limit: int = 50) -> dict[str, Any]:
    """List open conflicts and outdated memories, newest first. `limit=0` gives the counts alone."""
    read_at = timezone.now()
    queue = review.waiting(view_for(caller_of(request), scope), limit=limit)
    memories = [memory for pair in queue.conflicts for memory in (pair.older, pair.newer)]
    shown = {each["id"]: each for each in memories_out([*memories, *(mark.memory for mark in queue.outdated)])}
    return {
        **vars(queue),
        "conflicts": [
            {**vars(pair), "older": shown[pair.older.id], "newer": shown[pair.newer.id]} for pair in queue.conflicts
        ],
        "outdated": [
            {"memory": shown[mark.memory.id], "reason": mark.reason, "since": mark.since}
            | {"is_request": isinstance(mark, ForgetRequest)}
            for mark in queue.outdated
        ],
        "read_at": read_at,
    }


@router.get("/review/replaced", response=Replacements)
def list_replaced(request: HttpRequest, scope: str = EVERY_SCOPE, limit: int = 50) -> dict[str, Any]:
    """List what the judge superseded in the last two weeks. Relating the two as `coexists_with` brings one back."""
    found = review.replaced_lately(view_for(caller_of(request), scope))
    pairs = found[: min(max(limit, 0), MAX_PAGE)]
    shown = {each["id"]: each for each in memories_out([one for pair in pairs for one in (pair.older, pair.newer)])}
    replaced = [{"older": shown[pair.older.id], "newer": shown[pair.newer.id], "since": pair.since} for pair in pairs]
    return {"replaced": replaced, "total": len(found)}


@router.post("/review/settle", response=Changed)
def settle_conflict(request: HttpRequest, body: Settlement) -> curate.Changed:
    """Settle a conflict.

    Keeping one supersedes the other. Keeping both is remembered, so the pair is not flagged again.
    """
    return review.settle(caller=caller_of(request), **body.dict())


@router.post("/review/keep-both", response=Changed)
def keep_both_in_every_conflict(request: HttpRequest, body: KeepAll) -> curate.Changed:
    """Settle every open conflict by keeping both memories."""
    caller = caller_of(request)
    return review.keep_all(caller=caller, view=view_for(caller, body.scope), flagged_by=body.flagged_by)


@router.post("/review/confirm", response=Changed)
def confirm_outdated(request: HttpRequest, body: Ids) -> curate.Changed:
    """Confirm that memories with `outdated` or `code_changed` still hold. To drop them, use `/memories/forget`."""
    return review.confirm(caller=caller_of(request), ids=body.ids)


@router.post("/purge", response=PurgeOut, tags=["memories"])
def purge_memories(request: HttpRequest, body: Forget) -> purge.Purged:
    """Erase the memories, their history and every copy that Helix keeps. It cannot be undone."""
    return purge.purge(caller=caller_of(request), ids=body.ids, scope=body.scope)


@router.post("/purge/preview", response=purge.PurgePreview, tags=["memories"])
def preview_purge(request: HttpRequest, body: Forget) -> purge.PurgePreview:
    """Say all that a purge of these memories would erase, and change nothing."""
    return purge.preview(caller=caller_of(request), ids=body.ids, scope=body.scope)
