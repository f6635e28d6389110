"""How memories are used. A recall only touches a buffer in memory; the worker writes it down later."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.utils import timezone

from memory.caller import Caller
from memory.database import writing
from memory.models import Memory, Usage

MAX_REMEMBERED_SHOWINGS = 5000
FLUSH_BATCH = 500

_lock = threading.Lock()
_recalls: Counter[str] = Counter()
_shown: OrderedDict[tuple[str, str], None] = OrderedDict()


def on_recalled(*, caller: Caller, ids: list[str], **_: Any) -> None:
    with _lock:
        _recalls.update(ids)
    note_shown(caller, ids)


def note_shown(caller: Caller, ids: list[str]) -> None:
    with _lock:
        for memory_id in ids:
            _shown[caller.agent, memory_id] = None
            _shown.move_to_end((caller.agent, memory_id))
        while len(_shown) > MAX_REMEMBERED_SHOWINGS:
            _shown.popitem(last=False)


def was_shown(agent: str, memory_id: str) -> bool:
    return (agent, memory_id) in _shown


def flush() -> None:
    """Being recalled does not keep alive a memory that the code has moved on from."""
    with _lock:
        counts = list(_recalls.items())
        _recalls.clear()
    now = timezone.now()
    for start in range(0, len(counts), FLUSH_BATCH):
        batch = dict(counts[start : start + FLUSH_BATCH])
        with writing():
            sound = Memory.objects.filter(id__in=batch, outdated_mark=None)
            used = [
                Usage(memory_id=row, recalls=(recalls or 0) + batch[memory_id], recalled_at=now)
                for row, memory_id, recalls in sound.values_list("row", "id", "usage__recalls")
            ]
            _save(used, ["recalls", "recalled_at"])


def note_retold(times: Mapping[str, datetime]) -> None:
    """Takes the time at which each memory was said again. Call it inside the write's transaction."""
    known = Memory.objects.filter(id__in=times).values_list("row", "id", "usage__retold_at")
    later = [
        Usage(memory_id=row, retold_at=times[memory_id])
        for row, memory_id, earlier in known
        if earlier is None or earlier < times[memory_id]
    ]
    _save(later, ["retold_at"])


def hand_over(*, from_row: int, to_row: int) -> None:
    """For a fold: the survivor has been used whenever either was."""
    if both := list(Usage.objects.filter(memory_id__in=[from_row, to_row])):
        Usage.objects.filter(memory_id=from_row).delete()
        Usage(
            memory_id=to_row,
            recalls=sum(each.recalls for each in both),
            recalled_at=max((each.recalled_at for each in both if each.recalled_at), default=None),
            retold_at=max((each.retold_at for each in both if each.retold_at), default=None),
        ).save()


def _save(rows: list[Usage], fields: list[str]) -> None:
    Usage.objects.bulk_create(rows, update_conflicts=True, unique_fields=["memory"], update_fields=fields)
