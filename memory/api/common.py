"""What the routers of every app share."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Schema

from memory.caller import Caller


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
