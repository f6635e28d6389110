"""Lists pages of memories, newest first. The cursor is a row, so writes between pages shift nothing."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from memory.core.errors import InvalidInput
from memory.core.limits import MAX_PAGE
from memory.core.vocabulary import MemoryType, Status
from memory.index import rebuild
from memory.index.catalog import Filter
from memory.models import Memory, Provenance
from memory.recall.references import References
from memory.scopes.resolve import View


@dataclass(frozen=True)
class Selection:
    types: Collection[MemoryType] = ()
    status: Status | None = Status.ACTIVE
    source: str = ""
    agent: str = ""
    pinned: bool | None = None

    @property
    def is_indexed(self) -> bool:
        return self == Selection(types=self.types)


@dataclass(frozen=True)
class Page:
    memories: list[Memory]
    next_cursor: str | None


def page(*, view: View, selection: Selection, limit: int, cursor: str = "") -> Page:
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 16):
        raise InvalidInput(
            "`cursor` is not one that Helix gave out.", "Pass `next_cursor` as it came, or leave it out."
        )
    limit = min(max(limit, 1), MAX_PAGE)
    references = References(view)
    if selection.is_indexed and not rebuild.is_degraded():
        # SQL would sort every match to find the newest, which takes seconds in a very large scope.
        mask = references.visible(Filter(view.scopes, selection.types))
        rows = np.flatnonzero(mask[: int(cursor) if cursor else None])[-limit - 1 :].tolist()
        wanted = Filter(view.scopes)
        memories = [memory for memory in Memory.objects.filter(row__in=rows).order_by("-row") if wanted.admits(memory)]
    else:
        matches = matching(view, selection).filter(**({"row__lt": int(cursor)} if cursor else {}))
        memories = list(matches.order_by("-row")[: limit + 1])
    for memory in memories:
        memory.scope = view.scopes[memory.scope_id]
    return Page(
        references.served(memories[:limit]), cursor_after(memories[limit - 1]) if len(memories) > limit else None
    )


def cursor_after(memory: Memory) -> str:
    return str(memory.row)


def newest_active(view: View, limit: int) -> list[Memory]:
    memories: list[Memory] = []
    cursor: str | None = ""
    while cursor is not None and len(memories) < limit:
        found = page(view=view, selection=Selection(), limit=limit - len(memories), cursor=cursor)
        memories, cursor = memories + found.memories, found.next_cursor
    return memories


def matching(view: View, selection: Selection) -> QuerySet[Memory]:
    memories = References(view).narrowed(Memory.objects.filter(scope__in=view.scopes))
    if selection.types:
        memories = memories.filter(type__in=selection.types)
    if selection.status:
        memories = memories.filter(status=selection.status)
    if selection.pinned is not None:
        memories = memories.filter(pinned=selection.pinned)
    if said := {name: value for name in ("source", "agent") if (value := getattr(selection, name))}:
        memories = memories.filter(Exists(Provenance.objects.filter(memory=OuterRef("pk"), **said)))
    return memories
