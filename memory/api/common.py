"""Defines the schemas and helpers that every app's routers share."""

from typing import Annotated, Any, Literal

from django.http import HttpRequest
from ninja import Field, Schema

from memory.core.caller import Caller
from memory.core.limits import MAX_PAGE

Several = Annotated[list[str], Field(max_length=MAX_PAGE)]  # Each item costs a query, or makes a scope.


class Problem(Schema):
    code: str
    message: str
    hint: str


class TaskOut(Schema):
    id: str
    kind: str
    state: Literal["running", "done", "failed"]
    fraction: float
    result: Any
    error: Problem | None


class Version(Schema):
    version: int


def caller_of(request: HttpRequest) -> Caller:
    caller: Caller = request.auth  # type: ignore[attr-defined]
    return caller
