"""Keeps daily counts of what left no memory behind. Counting only touches a buffer; the worker writes it down later."""

import threading
from collections import Counter
from datetime import date, timedelta
from enum import StrEnum

from django.db.models import F

from memory.core import runtime
from memory.core.days import today
from memory.db.transactions import local_writers_paused, writing_locally
from memory.models import Tally

KEPT = timedelta(days=400)


class Counted(StrEnum):
    DROPPED = "dropped"  # Slices, by the gate's reason.
    REDACTED = "redacted"  # Secrets, by kind.
    UPKEEP = "upkeep"
    # The rest are by `provider/model`.
    LLM_CALLS = "llm calls"
    LLM_FAILURES = "llm failures"
    LLM_CACHE_HITS = "llm cache hits"
    LLM_TOKENS_IN = "llm tokens in"
    LLM_TOKENS_OUT = "llm tokens out"


class Unsaved:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.counts: Counter[tuple[date, Counted, str]] = Counter()


def count(counter: Counted, name: str, amount: int = 1) -> None:
    unsaved = runtime.get(Unsaved)
    with unsaved.lock:
        unsaved.counts[today(), counter, name] += amount


def flush() -> None:
    unsaved = runtime.get(Unsaved)
    if not unsaved.counts:
        return
    with local_writers_paused():
        with unsaved.lock:
            taken = +unsaved.counts
            unsaved.counts.clear()
        with writing_locally():
            for (day, counter, name), amount in taken.items():
                if not Tally.objects.filter(day=day, counter=counter, name=name).update(count=F("count") + amount):
                    Tally.objects.create(day=day, counter=counter, name=name, count=amount)


def since(first_day: date) -> list[Tally]:
    flush()
    return list(Tally.objects.filter(day__gte=first_day).order_by("day", "name"))


def by_name(tallies: list[Tally], counter: Counted) -> dict[str, int]:
    """Total one counter's tallies by name, largest first."""
    totals: Counter[str] = Counter()
    for tally in tallies:
        if tally.counter == counter:
            totals[tally.name] += tally.count
    return dict(totals.most_common())


def drop_old() -> None:
    with writing_locally():
        Tally.objects.filter(day__lt=today() - KEPT).delete()
