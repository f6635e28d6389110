"""Lists the followed files and their passages, follows another, and stops following one."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from memory.api.common import TaskOut, caller_of
from memory.core.limits import MAX_PAGE
from memory.documents.overview import DocumentFolder
from memory.jobs import tasks
from memory.services import documents

router = Router()


class FollowedFile(Schema):
    scope: str
    root: str = Field(description="Its folder's, as `GET /documents` gives it.")
    path: str = Field(description="From that root.")


class FollowIn(Schema):
    path: str = Field(description="The full path of a file or folder on this machine.")
    scope: str = Field("", description="Empty is that of its repository, else `global`.")


class PassageOut(Schema):
    id: str
    content: str


class PassageCount(Schema):
    passages: int


class FollowTask(TaskOut):
    result: PassageCount | None


@router.get("", response=list[DocumentFolder])
def list_documents(request: HttpRequest, scope: str = "") -> list[DocumentFolder]:
    """List each followed folder with its files. An empty `scope` is every scope."""
    return documents.folders(caller=caller_of(request), scope=scope)


@router.get("/passages", response=list[PassageOut])
def list_passages(request: HttpRequest, file: Query[FollowedFile]) -> list[Any]:
    """List the first 500 passages of a file."""
    return documents.passages(caller=caller_of(request), **file.dict())[:MAX_PAGE]


@router.post("/follow", response=FollowTask)
def follow_document(request: HttpRequest, body: FollowIn) -> tasks.Task:
    """Start a task that follows a file or folder, also one that was stopped."""
    caller = caller_of(request)
    return tasks.start(
        "follow", lambda task: {"passages": documents.follow(caller=caller, report_progress=task.report, **body.dict())}
    )


@router.post("/stop", response=PassageCount)
def stop_following(request: HttpRequest, body: FollowedFile) -> dict[str, int]:
    """Stop following a file, and archive its passages. Following it again brings them back."""
    return {"passages": documents.stop_following(caller=caller_of(request), **body.dict())}
