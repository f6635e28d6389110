"""Decides when projects are checked: soon after someone recalls from them, and now and then regardless."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.utils import timezone

from memory.anchors import checking, checkouts
from memory.core import runtime
from memory.core.caller import Caller
from memory.history.commits import current_version
from memory.models import Anchor, Checkout

IN_USE = timedelta(days=7)
MAX_NOTED = 200


@dataclass
class Recalled:
    """Holds what was recalled since the last check, and from where."""

    folders: set[str] = field(default_factory=set)
    ids: set[str] = field(default_factory=set)


def on_recalled(*, caller: Caller, ids: list[str], **_: Any) -> None:
    """Note what was recalled for a later check. It does no more, since it runs on the hot path."""
    recalled = runtime.get(Recalled)
    if caller.folder and len(recalled.folders) < MAX_NOTED:
        recalled.folders.add(caller.folder)
    if len(recalled.ids) < MAX_NOTED:
        recalled.ids.update(ids)


def check_recalled() -> None:
    recalled = runtime.get(Recalled)
    folders, ids = _taken(recalled.folders), _taken(recalled.ids)
    if folders or ids:
        seen = [checkout.pk for checkout in map(checkouts.register, folders) if checkout]
        behind = Checkout.objects.filter(pk__in=seen, anchored_version__lt=current_version())
        anchored = Anchor.objects.filter(memory__id__in=ids).values_list("memory__scope_id", flat=True)
        checking.check_soon({*behind.values_list("scope_id", flat=True), *anchored})


def check_those_in_use() -> None:
    recent = Checkout.objects.filter(seen_at__gt=timezone.now() - IN_USE)
    checking.check_soon(recent.values_list("scope_id", flat=True))


def _taken(noted: set[str]) -> list[str]:
    return [noted.pop() for _ in range(len(noted))]
