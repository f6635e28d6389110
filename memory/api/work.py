"""Lists hand-offs and lessons, and keeps one for good. The routes under `/memories` forget, restore and purge them."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from memory.api.common import caller_of
from memory.api.shapes import MemoryOut, memories_out
from memory.core.limits import MAX_PAGE
from memory.core.vocabulary import Status
from memory.recall.lookup import memory_for
from memory.recall.work import entries_in
from memory.scopes.resolve import scope_keys, view_for
from memory.services import work

router = Router()


class WorkQuery(Schema):
    scope: str = Field("", description="`*` is every scope. Empty is the caller's repository, else `global`.")
    kind: Literal["", "hand-off", "lesson"] = ""
    agent: str = ""
    conversation: str = ""
    status: Status | Literal["any"] = Field(Status.ACTIVE, description="A lesson that stopped working is `archived`.")
    limit: int = Field(100, ge=1, le=MAX_PAGE)


class WorkOut(Schema):
    id: str
    kind: Literal["hand-off", "lesson"]
    content: str
    scope: str
    status: Status
    agent: str
    conversation: str = Field(description="The same for the entries of one conversation.")
    checkout: str
    branch: str
    said_at: datetime
    expires_at: datetime


class WorkPage(Schema):
    entries: list[WorkOut]
    total: int
    agents: list[str] = Field(description="All that have an entry in the scope, whatever was asked for.")


class KeptOut(MemoryOut):
    version: int = Field(description="Undoing it brings the hand-off or lesson back, with a new id.")


@router.get("", response=WorkPage)
def list_work(request: HttpRequest, query: Query[WorkQuery]) -> dict[str, Any]:
    """List hand-offs and lessons, the latest first."""
    view = view_for(caller_of(request), query.scope)
    wanted = {name: value for name in ("kind", "agent", "conversation") if (value := getattr(query, name))}
    entries = entries_in(view, None if query.status == "any" else query.status).filter(**wanted)
    latest, keys = entries.order_by("-said_at")[: query.limit], scope_keys()
    return {
        "entries": [{**vars(each), "scope": view.scopes[keys[each.scope_uid]].name} for each in latest],
        "agents": sorted(entries_in(view, None).values_list("agent", flat=True).distinct()),
        "total": entries.count(),
    }


@router.post("/{entry_id}/keep", response=KeptOut)
def keep_work(request: HttpRequest, entry_id: str) -> dict[str, Any]:
    """Make a hand-off or a lesson a lasting memory, which is exported and synced. It keeps its id."""
    caller = caller_of(request)
    version = work.keep(caller=caller, entry_id=entry_id)
    return {**memories_out([memory_for(caller, entry_id)])[0], "version": version}
