"""Lists what Helix said to agents, and marks a memory in it as not useful."""

from typing import Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from memory.core.storable import storable
from memory.models import Occasion
from memory.services import replies, reply_log
from memory.validation import parse_moment

router = Router()

MAX_LISTED = 100  # Each may have 16,000 characters.


class ReplyQuery(Schema):
    scope: str = Field("", description="Empty is every scope.")
    agent: str = ""
    occasion: Occasion | Literal[""] = ""
    before: str = Field("", description="The `at` of the last reply of the page before.")
    limit: int = Field(30, ge=1, le=MAX_LISTED)


@router.get("", response=replies.ReplyPage)
def list_replies(request: HttpRequest, query: Query[ReplyQuery]) -> replies.ReplyPage:
    """List the briefings, and the hooks' replies that said something, the latest first."""
    before = parse_moment(query.before, field="before") if query.before else None
    return replies.page(**query.dict(exclude={"before"}), before=before)


@router.delete("", response={204: None})
def clear_replies(request: HttpRequest) -> None:
    """Empty the log. What was marked as not useful stays so."""
    reply_log.clear()


@router.get("/not-useful", response=list[replies.NotUsefulMark])
def list_not_useful(request: HttpRequest) -> list[replies.NotUsefulMark]:
    return replies.marks()


@router.put("/{reply_id}/not-useful/{memory_id}", response={204: None})
def mark_not_useful(request: HttpRequest, reply_id: str, memory_id: str) -> None:
    """Lower a memory in later briefings, or keep hooks from offering it on a like occasion. Searches still find it."""
    replies.mark_not_useful(reply_id=storable(reply_id), memory_id=storable(memory_id))


@router.delete("/{reply_id}/not-useful/{memory_id}", response={204: None})
def take_back_not_useful(request: HttpRequest, reply_id: str, memory_id: str) -> None:
    replies.take_back(reply_id=storable(reply_id), memory_id=storable(memory_id))
