"""Serves the activity log over REST."""

from django.http import HttpRequest
from ninja import Router

from mcp_bridge.activity import reports

router = Router(tags=["activity"])

MAX_DAYS = 366


@router.get("/activity", response=reports.ActivityPage)
def list_activity(
    request: HttpRequest, agent: str = "", memory_id: str = "", before: int | None = None, limit: int = 50
) -> reports.ActivityPage:
    """List what agents read and wrote, newest first. Pass `next_before` as `before` for the next page."""
    return reports.page(agent=agent, memory_id=memory_id, before=before, limit=limit)


@router.delete("/activity", response={204: None})
def clear_activity(request: HttpRequest) -> None:
    reports.clear()


@router.get("/activity/memories/{memory_id}", response=list[reports.Recaller])
def list_recallers(request: HttpRequest, memory_id: str) -> list[reports.Recaller]:
    """List who has recalled this memory, as far back as the log goes."""
    return reports.recallers(memory_id)


@router.get("/activity/latency", response=list[reports.DayOfRecall])
def get_recall_latency(request: HttpRequest, days: int = 30) -> list[reports.DayOfRecall]:
    """Get each day's recall latency, measured inside the daemon.

    Days are the machine's own; those without a recall are left out.
    """
    return reports.recall_by_day(min(max(days, 1), MAX_DAYS))
