"""Summarises Helix's activity for the owner: growth, what it dropped or redacted, and the state of its queue."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Count, Min, Q

from memory.core.caller import HELIX
from memory.core.days import day_of, start_of, today
from memory.core.vocabulary import Status
from memory.db.raw import fetch
from memory.models import Commit, Job, Memory, Tally
from memory.stats import tallies
from memory.stats.tallies import Counted

MAX_FAILURES = 20
EXCERPT_CHARS = 300


@dataclass(frozen=True)
class Day:
    day: date
    added: int
    dropped: int
    redacted: int


@dataclass(frozen=True)
class QueuedKind:
    kind: str
    waiting: int
    failing: int
    oldest: datetime


@dataclass(frozen=True)
class FailedJob:
    id: int
    kind: str
    attempts: int
    error: str
    run_after: datetime
    text: str
    is_own: bool


@dataclass(frozen=True)
class Insights:
    days: list[Day]
    by_type: dict[str, int]
    by_status: dict[str, int]
    dropped: dict[str, int]
    redacted: dict[str, int]
    learned: dict[str, int]
    queue: list[QueuedKind]
    failures: list[FailedJob]


def insights(*, days: int) -> Insights:
    """Summarise the last `days` across every scope. The last is today."""
    period = [today() - timedelta(days=back) for back in reversed(range(days))]
    start, counts = start_of(period[0]), tallies.since(period[0])
    added = _added_by_day(start)
    dropped, redacted = (_by_day(counts, counter) for counter in (Counted.DROPPED, Counted.REDACTED))
    by_type: Counter[str] = Counter()
    by_status: Counter[str] = Counter()
    for _, status, kind, count in Memory.objects.values_list("scope_id", "status", "type").annotate(Count("row")):
        by_status[status] += count
        if status == Status.ACTIVE:
            by_type[kind] += count
    own_changes = Commit.objects.filter(actor=HELIX, at__gte=start)
    return Insights(
        days=[Day(day, added[day], dropped[day], redacted[day]) for day in period],
        by_type=dict(by_type.most_common()),
        by_status=dict(by_status),
        dropped=tallies.by_name(counts, Counted.DROPPED),
        redacted=tallies.by_name(counts, Counted.REDACTED),
        learned=dict(own_changes.values_list("action").annotate(Count("version"))),
        queue=_queue(),
        failures=list(map(_failure, Job.objects.filter(attempts__gt=0).order_by("-attempts", "pk")[:MAX_FAILURES])),
    )


def _added_by_day(start: datetime) -> Counter[date]:
    # By the minute in SQL, since the ORM would call back into Python for the date of each of a million rows.
    minute = "substr(CAST(recorded_at AS text), 1, 16)"
    sql = f"SELECT {minute}, count(*) FROM {Memory._meta.db_table} WHERE recorded_at >= %s GROUP BY 1"
    added: Counter[date] = Counter()
    for at, count in fetch(sql, [start.date().isoformat()]):
        added[day_of(datetime.fromisoformat(f"{at}:30+00:00"))] += count
    return added


def _by_day(counts: list[Tally], counter: Counted) -> Counter[date]:
    totals: Counter[date] = Counter()
    for tally in counts:
        if tally.counter == counter:
            totals[tally.day] += tally.count
    return totals


def _failure(job: Job) -> FailedJob:
    text = job.payload.get("text", "")[:EXCERPT_CHARS] if job.is_ours else ""  # A teammate's conversation is theirs.
    return FailedJob(job.pk, job.kind, job.attempts, job.error, job.run_after, text, job.is_ours)


def _queue() -> list[QueuedKind]:
    waiting, failing = Count("pk", filter=Q(attempts=0)), Count("pk", filter=Q(attempts__gt=0))
    kinds = Job.objects.values_list("kind").annotate(waiting=waiting, failing=failing, oldest=Min("created_at"))
    return [QueuedKind(*values) for values in kinds.order_by("kind")]
