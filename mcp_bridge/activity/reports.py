"""Reports the activity log to the owner."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Count, Max

from mcp_bridge.activity import journal
from mcp_bridge.limits import scope_names
from mcp_bridge.models import Activity, Touch
from memory.core.days import day_of, today
from memory.core.limits import MAX_PAGE
from memory.db.transactions import writing_locally
from memory.models import Memory

RECALLS = ("memory_search", "memory_context", "memory_about", "memory_how", "hook_start", "hook_prompt")
PREVIEW_CHARS = 120
PREVIEWS = 10


@dataclass(frozen=True)
class TouchedMemory:
    id: str
    preview: str  # Read from the memory as it is now; the log holds none.


@dataclass(frozen=True)
class ActivityEntry:
    id: int
    at: datetime
    agent: str
    action: str
    writes: bool
    scope: str
    error: str
    milliseconds: float
    memory_count: int
    memories: list[TouchedMemory]


@dataclass(frozen=True)
class ActivityPage:
    entries: list[ActivityEntry]
    next_before: int | None


@dataclass(frozen=True)
class Recaller:
    agent: str
    count: int
    last_at: datetime


@dataclass(frozen=True)
class DayOfRecall:
    day: date
    recalls: int
    p50_ms: float
    p95_ms: float


def page(*, agent: str = "", memory_id: str = "", before: int | None = None, limit: int = 50) -> ActivityPage:
    """Return a page of the log, newest first."""
    journal.flush()
    limit = min(max(limit, 1), MAX_PAGE)
    wanted = {"agent": agent, "touches__memory_id": memory_id, "pk__lt": before}
    matches = Activity.objects.filter(**{name: value for name, value in wanted.items() if value})
    found = list(matches.order_by("-pk")[: limit + 1])
    touched = ids_by_entry(found[:limit])
    shown = {each for ids in touched.values() for each in ids[:PREVIEWS]}
    texts, names = dict(Memory.objects.filter(id__in=shown).values_list("id", "content")), scope_names()
    entries = [
        ActivityEntry(
            row.pk,
            row.at,
            row.agent,
            row.action,
            row.writes,
            names.get(row.scope, ""),
            row.error,
            row.milliseconds,
            len(touched[row.pk]),
            [TouchedMemory(each, preview(texts.get(each, ""))) for each in touched[row.pk][:PREVIEWS]],
        )
        for row in found[:limit]
    ]
    return ActivityPage(entries, entries[-1].id if len(found) > limit else None)


def ids_by_entry(entries: list[Activity]) -> dict[int, list[str]]:
    touched = defaultdict(list)
    for entry, memory_id in (
        Touch.objects.filter(activity__in=entries).order_by("pk").values_list("activity", "memory_id")
    ):
        touched[entry].append(memory_id)
    return touched


def preview(content: str) -> str:
    line = " ".join(content.split())
    return line if len(line) <= PREVIEW_CHARS else f"{line[: PREVIEW_CHARS - 1]}…"


def recallers(memory_id: str) -> list[Recaller]:
    journal.flush()
    reads = Activity.objects.filter(touches__memory_id=memory_id, writes=False)
    rows = reads.values("agent").annotate(count=Count("pk"), last_at=Max("at")).order_by("-last_at")
    return [Recaller(**row) for row in rows]


def recall_by_day(days: int) -> list[DayOfRecall]:
    """Return recall latency by day, oldest first, without those on which nothing was recalled."""
    journal.flush()
    first = today() - timedelta(days=days - 1)
    times = defaultdict(list)
    for at, milliseconds in Activity.objects.filter(action__in=RECALLS, error="").values_list("at", "milliseconds"):
        if (day := day_of(at)) >= first:
            times[day].append(milliseconds)
    return [DayOfRecall(day, len(ms), _percentile(ms, 0.5), _percentile(ms, 0.95)) for day, ms in sorted(times.items())]


def clear() -> None:
    journal.flush()
    with writing_locally():
        Touch.objects.all().delete()
        Activity.objects.all().delete()


def _percentile(values: list[float], share: float) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1]
