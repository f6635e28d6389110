"""Serves the REST routes that list, compare, verify and undo versions."""

from datetime import datetime
from functools import partial

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from memory.api.common import TaskOut, Version, caller_of
from memory.history import diff, imports
from memory.history.log import LogEntry, log
from memory.history.undo import RolledBack, rollback, undo, undo_import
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
    part_of: int | None = Field(description="The first version of the import that it belongs to.")
    versions: int = Field(description="How many versions the entry stands for.")


class Verification(Schema):
    first_broken_version: int | None


class GoingBack(Schema):
    dry_run: bool = Field(False, description="Only preview it.")
    previewed: str = Field("", description="A preview's `fingerprint`. If the result would now differ, it is refused.")
    limit: int = Field(diff.SHOWN, description="How many changes to list.")


class RollbackTask(TaskOut):
    result: RolledBack | None


@router.get("", response=list[LogEntryOut])
def list_versions(
    request: HttpRequest, limit: int = 50, before: int | None = None, grouped: bool = False, part_of: int | None = None
) -> list[LogEntry]:
    """List versions, newest first. `grouped` makes each import one entry, and `part_of` lists one import's versions."""
    return log(limit=max(limit, 1), before=before, grouped=grouped, part_of=part_of)


@router.get("/verify", response=Verification)
def verify_history(request: HttpRequest) -> dict[str, int | None]:
    return {"first_broken_version": first_broken_version()}


@router.post("/{int:version}/undo", response=Version)
def undo_version(request: HttpRequest, version: int) -> dict[str, int]:
    return {"version": undo(caller=caller_of(request), version=version)}


@router.get("/diff", response=diff.Diff)
def diff_versions(request: HttpRequest, older: int, newer: int | None = None, limit: int = diff.SHOWN) -> diff.Diff:
    """Compare two versions, or `older` with the present if `newer` is left out. Version 0 is the empty store."""
    return diff.between(older, newer, limit=limit)


@router.get("/{int:version}/diff", response=diff.Diff)
def diff_version(request: HttpRequest, version: int, limit: int = diff.SHOWN) -> diff.Diff:
    """Return what this one version changed."""
    return diff.between(max(version - 1, 0), version, limit=limit)


@router.post("/{int:version}/rollback", response=RollbackTask)
def start_rollback(request: HttpRequest, version: int, choices: Query[GoingBack]) -> tasks.Task:
    """Start a rollback to this version, which is recorded as a new version. Version 0 is the empty store."""
    run = partial(rollback, caller=caller_of(request), version=version, **choices.dict())
    return tasks.start("rollback", lambda task: run(report_progress=task.report))


@router.get("/imports/{int:version}/diff", response=diff.Diff)
def diff_import(request: HttpRequest, version: int, limit: int = diff.SHOWN) -> diff.Diff:
    """Return what the import that began with this version changed."""
    return imports.diff_of(version, limit=limit)


@router.post("/imports/{int:version}/undo", response=RollbackTask)
def start_undoing_import(request: HttpRequest, version: int, choices: Query[GoingBack]) -> tasks.Task:
    """Start to undo the import that began with this version, as one new version. Later changes stay."""
    run = partial(undo_import, caller=caller_of(request), version=version, **choices.dict())
    return tasks.start("undo", lambda task: run(report_progress=task.report))
