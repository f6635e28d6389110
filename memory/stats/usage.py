"""Tracks how memories are used. A recall only touches a buffer in memory; the worker writes it down later."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils import timezone

from memory.core import runtime
from memory.core.caller import Caller
from memory.db.bulk import insert_rows
from memory.db.transactions import writing, writing_locally
from memory.models import Freshness, Memory, Outdated, Usage

MAX_REMEMBERED_SHOWINGS = 5000
FLUSH_BATCH = 500


class RecentUse:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.recalls: Counter[str] = Counter()  # Since the last flush.
        self.shown: OrderedDict[tuple[str, str], None] = OrderedDict()  # By agent and memory.


def on_recalled(*, caller: Caller, ids: list[str], is_briefing: bool = False, **_: Any) -> None:
    recent = runtime.get(RecentUse)
    with recent.lock:
        # A briefing keeps a memory from fading. If it counted as use too, what is in it would stay in it.
        recent.recalls.update(dict.fromkeys(ids, 0) if is_briefing else ids)
    note_shown(caller, ids)


def note_shown(caller: Caller, ids: list[str]) -> None:
    recent = runtime.get(RecentUse)
    with recent.lock:
        for memory_id in ids:
            recent.shown[caller.agent, memory_id] = None
            recent.shown.move_to_end((caller.agent, memory_id))
        while len(recent.shown) > MAX_REMEMBERED_SHOWINGS:
            recent.shown.popitem(last=False)


def was_shown(agent: str, memory_id: str) -> bool:
    return (agent, memory_id) in runtime.get(RecentUse).shown


def flush() -> None:
    """Save the buffered recalls.

    Those of an outdated memory are skipped, so that being recalled does not keep it alive.
    """
    recent = runtime.get(RecentUse)
    with recent.lock:
        counts = list(recent.recalls.items())
        recent.recalls.clear()
    now = timezone.now()
    for start in range(0, len(counts), FLUSH_BATCH):
        batch = dict(counts[start : start + FLUSH_BATCH])
        with writing():
            marked = Outdated.objects.filter(memory=OuterRef("pk"))
            sound = dict(Memory.objects.filter(~Exists(marked), id__in=batch).values_list("id", "row"))
            earlier = dict(Freshness.objects.filter(memory_id__in=sound.values()).values_list("memory_id", "recalls"))
            totals = {row: earlier.get(row, 0) + batch[memory_id] for memory_id, row in sound.items()}
            used = [Freshness(memory_id=row, recalled_at=now, recalls=total) for row, total in totals.items()]
            _save(used, "recalled_at", "recalls")
            _add_recalls({memory_id: batch[memory_id] for memory_id in sound})


def most_recalled(limit: int) -> dict[str, int]:
    return dict(Usage.objects.order_by("-recalls").values_list("memory_id", "recalls")[:limit])


def recalls_of(ids: Collection[str]) -> dict[str, int]:
    return dict(Usage.objects.filter(memory_id__in=ids).values_list("memory_id", "recalls"))


def note_repeated(times: Mapping[str, datetime]) -> None:
    """Record when each memory was said again. Call it inside the write's transaction."""
    known = Memory.objects.filter(id__in=times).values_list("row", "id", "freshness__retold_at")
    later = [
        Freshness(memory_id=row, retold_at=times[memory_id])
        for row, memory_id, earlier in known
        if earlier is None or earlier < times[memory_id]
    ]
    _save(later, "retold_at")


def move_to_survivor(*, from_row: int, to_row: int) -> None:
    """Add a folded duplicate's use to that of the surviving memory."""
    if both := list(Freshness.objects.filter(memory_id__in=[from_row, to_row])):
        Freshness.objects.filter(memory_id=from_row).delete()
        Freshness(
            memory_id=to_row,
            recalled_at=max((each.recalled_at for each in both if each.recalled_at), default=None),
            retold_at=max((each.retold_at for each in both if each.retold_at), default=None),
            recalls=sum(each.recalls for each in both),
        ).save()
        ids = dict(Memory.objects.filter(row__in=[from_row, to_row]).values_list("row", "id"))
        if recalls := recalls_of([ids[from_row]]):
            _add_recalls({ids[to_row]: recalls[ids[from_row]]})
            drop(ids=[ids[from_row]])


def drop(*, ids: list[str], **_: Any) -> None:
    with writing_locally():
        for start in range(0, len(ids), FLUSH_BATCH):
            Usage.objects.filter(memory_id__in=ids[start : start + FLUSH_BATCH]).delete()


def _add_recalls(counts: Mapping[str, int]) -> None:
    with writing_locally():
        totals = Counter(counts) + Counter(recalls_of(counts))
        insert_rows(Usage, [{"memory_id": key, "recalls": total} for key, total in totals.items()], replace=True)


def _save(rows: list[Freshness], *fields: str) -> None:
    Freshness.objects.bulk_create(rows, update_conflicts=True, unique_fields=["memory"], update_fields=fields)
