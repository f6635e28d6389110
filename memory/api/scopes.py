"""Serves the REST routes that list, rename, merge and delete scopes."""

from django.http import HttpRequest
from ninja import Field, Router, Schema

from memory.api.common import Version, caller_of
from memory.services import scopes

router = Router()


class ScopeOut(Schema):
    name: str
    remotes: list[str]
    has_repository: bool
    memories: int
    is_empty: bool = Field(description="It has no active memory, hand-off or lesson.")


class Named(Schema):
    scope: str


class Rename(Schema):
    scope: str
    name: str


class Merge(Schema):
    scope: str
    into: str


@router.get("", response=list[ScopeOut])
def list_scopes(request: HttpRequest) -> list[scopes.ScopeSummary]:
    return scopes.list_scopes()


@router.post("/rename", response=Version)
def rename_scope(request: HttpRequest, body: Rename) -> dict[str, int]:
    return {"version": scopes.rename_scope(caller=caller_of(request), **body.dict())}


@router.post("/merge", response=Version)
def merge_scopes(request: HttpRequest, body: Merge) -> dict[str, int]:
    return {"version": scopes.merge_scopes(caller=caller_of(request), **body.dict())}


@router.post("/delete", response=Version)
def delete_scope(request: HttpRequest, body: Named) -> dict[str, int]:
    """Delete an empty project. It can be undone."""
    return {"version": scopes.delete_scope(caller=caller_of(request), scope=body.scope)}
