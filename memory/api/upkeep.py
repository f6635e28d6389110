"""Serves the REST routes for insights, upkeep and anchor checks."""

from datetime import date, datetime
from typing import Annotated

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from memory.anchors import checking, checkouts
from memory.api.common import caller_of
from memory.diagnostics import insights
from memory.jobs import queue
from memory.upkeep import daily

router = Router()


class Period(Schema):
    days: Annotated[int, Field(ge=1, le=366)] = 30


class DayOut(Schema):
    day: date
    added: int
    dropped: int = Field(description="Slices in which the gate found nothing to keep.")
    redacted: int = Field(description="Secrets removed.")


class QueuedKindOut(Schema):
    kind: str
    waiting: int = Field(description="Jobs that have not failed.")
    failing: int
    oldest: datetime


class FailedJobOut(Schema):
    id: int
    kind: str
    attempts: int
    error: str
    run_after: datetime = Field(description="When it is tried again.")
    text: str = Field(description="The start of the text that it was to learn from, if any.")
    is_own: bool = Field(description="False for a teammate's job, which only they may discard.")


class InsightsOut(Schema):
    days: list[DayOut] = Field(description="Every day of the period, in the machine's time zone, oldest first.")
    by_type: dict[str, int] = Field(description="Active memories, of any age.")
    by_status: dict[str, int]
    dropped: dict[str, int] = Field(description="By the gate's reason.")
    redacted: dict[str, int] = Field(description="By the kind of secret.")
    learned: dict[str, int] = Field(description="Helix's own changes: `fold`, `supersede`, `flag` and `archive`.")
    queue: list[QueuedKindOut]
    failures: list[FailedJobOut]


@router.get("/insights", response=InsightsOut)
def get_insights(request: HttpRequest, period: Query[Period]) -> insights.Insights:
    """Report activity across every scope. `/llm/usage` has the use and cost of language models."""
    return insights.insights(days=period.days)


@router.post("/upkeep", response={204: None})
def start_upkeep(request: HttpRequest) -> None:
    """Archive what has faded and compacts the store now, in the background, and tries failed jobs again."""
    queue.retry_failed()
    daily.start(compact=True)


@router.post("/jobs/retry", response={204: None})
def retry_jobs(request: HttpRequest) -> None:
    """Try every failed job again now."""
    queue.retry_failed()


@router.delete("/jobs/{int:job}", response={204: None})
def discard_job(request: HttpRequest, job: int) -> None:
    """Drop a failed job for good, with any text that it holds. `/insights` lists them."""
    queue.discard_failed(job)


@router.post("/anchors/check", response={204: None})
def check_anchors(request: HttpRequest) -> None:
    """Check every project's memories against its code now, in the background."""
    checkouts.register(caller_of(request).folder)
    checking.check_soon()
