"""Serves the REST routes that list, add, edit, link and forget memories."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from memory.api.common import caller_of
from memory.api.shapes import MemoryOut, memories_out
from memory.core.limits import MAX_BULK
from memory.core.procedures import parse_procedure
from memory.core.storable import storable
from memory.core.vocabulary import MemoryType, Status
from memory.recall import work
from memory.recall.browse import Brief, browse, everything
from memory.recall.detail import detail_of
from memory.recall.listing import MemoryKind, Selection
from memory.recall.lookup import memory_for
from memory.redaction import reports_removals
from memory.scopes.reading import view_for_reading
from memory.scopes.resolve import View
from memory.services import curate, linking, remember

router = Router()


class Filters(Schema):
    q: str = ""
    scope: str = Field("", description="`*` is every scope. Empty is the caller's repository, else `global`.")
    only_scope: bool = Field(False, description="Leave out `global` when listing a project.")
    type: list[MemoryType] = []
    status: Status | Literal["any"] = Status.ACTIVE
    source: str = ""
    agent: str = ""
    pinned: bool | None = None
    kind: MemoryKind | None = Field(None, description="Work is hand-offs and lessons. Leave it out for every kind.")
    path: str = Field("", description="Only the passages of this file, as its repository spells it.")

    def view(self, request: HttpRequest) -> View:
        view = view_for_reading(caller_of(request), self.scope)
        return view.without_global() if self.only_scope else view

    def selection(self) -> Selection:
        status = None if self.status == "any" else self.status
        return Selection(tuple(self.type), status, self.source, self.agent, self.pinned, self.kind, storable(self.path))


class ListQuery(Filters):
    limit: int = 50
    cursor: str = ""


class MemoryPage(Schema):
    scope: str
    memories: list[MemoryOut]
    total: int
    is_total_known: bool = Field(description="False on the first page of a search with many matches.")
    next_cursor: str | None
    notice: str


class NewMemory(Schema):
    content: str
    type: MemoryType | None = None
    scope: str = ""
    source: str = ""
    replaces: list[str] = []


class Written(Schema):
    secrets_removed: int = 0


class Created(Written):
    memory: MemoryOut
    is_new: bool
    version: int | None = Field(None, description="The version that added it, if it is new.")


class Ids(Schema):
    ids: Annotated[list[str], Field(min_length=1, max_length=MAX_BULK)]


class Forget(Ids):
    scope: str = ""


class Changes(Schema):
    type: MemoryType | None = None
    scope: str | None = None
    pinned: bool | None = None
    importance: Annotated[float, Field(ge=0, le=1)] | None = None


class BulkEdit(Ids, Changes):
    pass


class SingleEdit(Changes):
    content: str | None = None
    revision: str = Field("", description="The revision that was read. If it is no longer current, the reply is 409.")


class Changed(Written):
    ids: list[str]
    version: int | None = Field(description="Pass it to the undo route. Null if nothing had to change.")
    work_ids: list[str] = Field([], description="The hand-offs and lessons that changed, which are in no version.")
    flagged: int = Field(0, description="After a restore, how many now wait in review beside their replacements.")


class Relationship(Schema):
    from_id: str
    to_id: str
    relation: str


class BulkLink(Ids):
    to_id: str
    relation: str


class EdgeId(Written):
    id: str


class OriginOut(Schema):
    source: str
    agent: str
    said_at: datetime
    extractor: str
    by_user: bool
    member: str = Field(description="Whose words or agent it was. Empty for the user's own, outside a team.")


class LinkOut(Schema):
    relation: str
    is_outgoing: bool
    id: str
    content: str
    status: Status


class RevisionOut(Schema):
    version: int
    at: datetime
    actor: str
    member: str = Field(description="Whose change it is. Empty for the user's own, outside a team.")
    sender: str = Field(description="Who wrote it, if a sync or a merge brought it from someone else.")
    action: str
    content: str
    status: Status


class StepsOut(Schema):
    trigger: str
    steps: list[str]


class AnchorOut(Schema):
    kind: Literal["file", "symbol", "script", "dependency"]
    name: str = Field(description="As the memory spells it.")
    path: str = Field(description="The file that holds it now.")
    commit: str


class MemoryDetail(MemoryOut):
    procedure: StepsOut | None
    attributes: dict[str, Any]
    recorded_at: datetime
    provenance: list[OriginOut]
    links: list[LinkOut]
    revisions: list[RevisionOut]
    entities: list[str]
    anchors: list[AnchorOut]


@router.get("", response=MemoryPage)
def list_memories(request: HttpRequest, query: Query[ListQuery]) -> dict[str, Any]:
    """List memories, newest first, or best match first when `q` is given."""
    view = query.view(request)
    found = browse(view=view, selection=query.selection(), query=query.q, limit=query.limit, cursor=query.cursor)
    return {**vars(found), "scope": view.name, "memories": memories_out(found.memories)}


@router.get("/matching", response=list[Brief])
def list_all_matching(request: HttpRequest, query: Query[Filters]) -> list[Brief]:
    """List every memory that the same filters find, without pages or text, to change them all at once."""
    return everything(view=query.view(request), selection=query.selection(), query=query.q)


@router.post("", response=Created)
@reports_removals
def add_memory(request: HttpRequest, body: NewMemory) -> dict[str, Any]:
    caller = caller_of(request)
    stored = remember.remember(caller=caller, text=body.content, field="content", **body.dict(exclude={"content"}))
    [memory] = memories_out([memory_for(caller, stored.id)])
    return {"memory": memory, "is_new": stored.is_new, "version": stored.version if stored.is_new else None}


@router.post("/edit", response=Changed)
@reports_removals
def edit_memories(request: HttpRequest, body: BulkEdit) -> curate.Changed:
    return curate.edit(caller=caller_of(request), ids=body.ids, changes=curate.Edit(**body.dict(exclude={"ids"})))


@router.post("/forget", response=Changed)
def forget_memories(request: HttpRequest, body: Forget) -> curate.Changed:
    return curate.forget(caller=caller_of(request), ids=body.ids, scope=body.scope)


@router.post("/restore", response=Changed)
def restore_memories(request: HttpRequest, body: Forget) -> curate.Changed:
    return curate.restore(caller=caller_of(request), ids=body.ids, scope=body.scope)


@router.post("/relate", response=EdgeId)
@reports_removals
def relate_memories(request: HttpRequest, body: Relationship) -> dict[str, str]:
    return {"id": linking.relate(caller=caller_of(request), **body.dict())}


@router.post("/link", response=Changed)
@reports_removals
def link_memories(request: HttpRequest, body: BulkLink) -> curate.Changed:
    return linking.link(caller=caller_of(request), **body.dict())


@router.post("/unrelate", response=Changed)
def unrelate_memories(request: HttpRequest, body: Relationship) -> curate.Changed:
    return linking.unrelate(caller=caller_of(request), **body.dict())


@router.get("/{memory_id}", response=MemoryDetail)
def get_memory(request: HttpRequest, memory_id: str) -> dict[str, Any]:
    if entry := work.entry_for(caller_of(request), memory_id):
        memory = work.as_memory(entry)
        return {**memories_out([memory])[0], **vars(work.detail_of(memory, entry)), "procedure": None}
    memory = memory_for(caller_of(request), memory_id)
    procedure = parse_procedure(memory.content) if memory.type == MemoryType.PROCEDURE else None
    return {**memories_out([memory])[0], **vars(detail_of(memory)), "procedure": procedure}


@router.patch("/{memory_id}", response=Changed)
@reports_removals
def edit_memory(request: HttpRequest, memory_id: str, body: SingleEdit) -> curate.Changed:
    changes = curate.Edit(**body.dict(exclude={"revision"}))
    return curate.edit(caller=caller_of(request), ids=[memory_id], changes=changes, seen_revision=body.revision)
