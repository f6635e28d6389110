"""Serves the REST routes that ingest files and report on tasks."""

from django.http import HttpRequest
from ninja import Field, Router, Schema

from memory.api.common import TaskOut, caller_of
from memory.core.paths import chosen_path
from memory.jobs import tasks
from memory.redaction import reports_removals
from memory.services.ingest import ingest

router = Router()


class IngestIn(Schema):
    path: str = Field(description="The full path of a file or folder on this machine.")
    scope: str = ""
    dry_run: bool = False
    as_is: bool = False


@router.post("/ingest", response=TaskOut)
def start_ingest(request: HttpRequest, body: IngestIn) -> tasks.Task:
    """Start a task whose result counts what was added, already known and skipped."""
    caller, choices = caller_of(request), body.dict(exclude={"path"})
    path, run = chosen_path(body.path), reports_removals(ingest)
    return tasks.start("ingest", lambda task: run(caller=caller, path=path, report_progress=task.report, **choices))


@router.get("/tasks/{task_id}", response=TaskOut)
def get_task(request: HttpRequest, task_id: str) -> tasks.Task:
    return tasks.get(task_id)
