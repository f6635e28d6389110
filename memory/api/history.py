"""Serves the REST routes that list, compare, verify and undo versions."""

from datetime import datetime

from django.http import HttpRequest
from ninja import Field, Router, Schema

from memory.api.common import TaskOut, Version, caller_of
from memory.core.limits import MAX_PAGE
from memory.history import diff
from memory.history.log import LogEntry, log
from memory.history.undo import RolledBack, rollback, undo
from memory.history.verify import first_broken_version
from memory.jobs import tasks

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
    member: str = Field(description="In a team strand, whose change it is.")


class Verification(Schema):
    first_broken_version: int | None


class RollbackTask(TaskOut):
    result: RolledBack | None


@router.get("", response=list[LogEntryOut])
def list_versions(request: HttpRequest, limit: int = 50, before: int | None = None) -> list[LogEntry]:
    return log(limit=max(limit, 1), before=before)


@router.get("/verify", response=Verification)
def verify_history(request: HttpRequest) -> dict[str, int | None]:
    return {"first_broken_version": first_broken_version()}


@router.post("/{int:version}/undo", response=Version)
def undo_version(request: HttpRequest, version: int) -> dict[str, int]:
    return {"version": undo(caller=caller_of(request), version=version)}


@router.get("/diff", response=diff.Diff)
def diff_versions(request: HttpRequest, older: int, newer: int | None = None, limit: int = diff.SHOWN) -> diff.Diff:
    """Compare two versions, or `older` with the present if `newer` is left out. Version 0 is the empty store."""
    return diff.between(older, newer, limit=min(max(limit, 0), MAX_PAGE))


@router.get("/{int:version}/diff", response=diff.Diff)
def diff_version(request: HttpRequest, version: int) -> diff.Diff:
    """Return what this one version changed."""
    return diff.between(max(version - 1, 0), version)


@router.post("/{int:version}/rollback", response=RollbackTask)
def start_rollback(request: HttpRequest, version: int, dry_run: bool = False) -> tasks.Task:
    """Start a rollback to this version, which is recorded as a new version. `dry_run` previews it."""
    caller = caller_of(request)
    return tasks.start(
        "rollback", lambda task: rollback(caller=caller, version=version, dry_run=dry_run, report_progress=task.report)
    )
