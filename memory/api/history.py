from datetime import datetime

from django.http import HttpRequest
from ninja import Router, Schema

from memory.api.common import Version, caller_of
from memory.history.log import LogEntry, log
from memory.history.undo import undo
from memory.history.verify import first_broken_version

router = Router()


class TouchedOut(Schema):
    id: str
    text: str
    status: str


class LogEntryOut(Schema):
    version: int
    at: datetime
    actor: str
    action: str
    size: int
    hash: str
    touched: list[TouchedOut]


class Verification(Schema):
    first_broken_version: int | None


@router.get("", response=list[LogEntryOut])
def list_versions(request: HttpRequest, limit: int = 50, before: int | None = None) -> list[LogEntry]:
    return log(limit=max(limit, 1), before=before)


@router.get("/verify", response=Verification)
def verify_history(request: HttpRequest) -> dict[str, int | None]:
    return {"first_broken_version": first_broken_version()}


@router.post("/{int:version}/undo", response=Version)
def undo_version(request: HttpRequest, version: int) -> dict[str, int]:
    return {"version": undo(caller=caller_of(request), version=version)}
