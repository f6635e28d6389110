"""Sets a memory's anchors and marks aside before a change replaces them, and puts them back if that is undone.

They are in no version, and anchoring afresh could only guess at the code of the time from its date.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Model, QuerySet
from django.utils import timezone

from memory.anchors import anchoring, placing
from memory.db.bulk import among
from memory.history.timeline import batches
from memory.models import Anchor, CodeChange, EarlierAnchors, Memory, Outdated, SaidInCheckout

KEPT_FOR = timedelta(days=90)
_MODELS: tuple[type[Model], ...] = (Anchor, SaidInCheckout, Outdated, CodeChange)


def set_aside(ids: Collection[str]) -> None:
    """Call it in the change's transaction, before the memories are written."""
    if not (anchored := set(Anchor.objects.filter(memory__id__in=among(ids)).values_list("memory_id", flat=True))):
        return
    found: dict[int, dict[str, list[dict[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    for model in _MODELS:
        for values in _rows_of(model, anchored).values():
            found[values["memory_id"]][model.__name__].append(_as_json(values))
    now = timezone.now()
    EarlierAnchors.objects.filter(at__lt=now - KEPT_FOR).delete()
    EarlierAnchors.objects.bulk_create(
        EarlierAnchors(memory=memory, state=_state_of(memory), rows=found[memory.row], at=now)
        for memory in Memory.objects.filter(row__in=anchored).select_related("scope").prefetch_related("provenance")
    )


def put_back(memories: QuerySet[Memory]) -> None:
    """Give each memory that is again as it once was the anchors and marks that it had then."""
    for rows in batches(set(EarlierAnchors.objects.filter(memory__in=memories).values_list("memory_id", flat=True))):
        stored = EarlierAnchors.objects.filter(memory__in=rows).select_related("memory__scope").order_by("pk")
        fitting = [
            each for each in stored.prefetch_related("memory__provenance") if each.state == _state_of(each.memory)
        ]
        latest = {each.memory_id: each for each in fitting}
        for model in _MODELS:
            _rows_of(model, latest).delete()
            earlier = (values for each in latest.values() for values in each.rows.get(model.__name__, []))
            model._base_manager.bulk_create(model(**values) for values in earlier)
        EarlierAnchors.objects.filter(pk__in=[each.pk for each in fitting]).delete()
        placing.withdraw({each.memory.id for each in fitting})


def _rows_of(model: type[Model], rows: Collection[int]) -> QuerySet[Any]:
    return model._base_manager.filter(memory_id__in=list(rows))  # Every member's.


def _as_json(values: dict[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in values.items() if name != "id"}
    return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in kept.items()}


def _state_of(memory: Memory) -> str:
    return hashlib.sha256(f"{memory.scope.uid} {anchoring.said_at(memory)} {memory.content}".encode()).hexdigest()
