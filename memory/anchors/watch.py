"""Decides when projects are checked: soon after someone recalls from them, and now and then regardless."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from memory.anchors import checking, checkouts
from memory.core.caller import Caller
from memory.models import Anchor, Checkout

IN_USE = timedelta(days=7)
MAX_NOTED = 200

_folders: set[str] = set()
_ids: set[str] = set()


def on_recalled(*, caller: Caller, ids: list[str], **_: Any) -> None:
    """On the hot path, so it only takes note."""
    if caller.folder and len(_folders) < MAX_NOTED:
        _folders.add(caller.folder)
    if len(_ids) < MAX_NOTED:
        _ids.update(ids)


def check_recalled() -> None:
    folders, ids = _taken(_folders), _taken(_ids)
    if folders or ids:
        for folder in folders:
            checkouts.register(folder)
        checking.check_soon(set(Anchor.objects.filter(memory__id__in=ids).values_list("memory__scope_id", flat=True)))


def check_those_in_use() -> None:
    recent = Checkout.objects.filter(seen_at__gt=timezone.now() - IN_USE)
    checking.check_soon(recent.values_list("scope_id", flat=True))


def _taken(noted: set[str]) -> list[str]:
    return [noted.pop() for _ in range(len(noted))]
