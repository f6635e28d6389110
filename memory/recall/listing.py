"""Lists pages of memories, newest first. The cursor is a place in that order, so writes between pages shift nothing."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet

from memory.core.errors import InvalidInput
from memory.core.limits import MAX_PAGE
from memory.core.vocabulary import MemoryType, Status
from memory.db.bulk import among
from memory.index import rebuild
from memory.index.catalog import REFERENCES, Filter, Kind
from memory.models import Memory, Provenance, WorkEntry
from memory.recall import work
from memory.recall.references import References
from memory.scopes.resolve import View

_CURSOR = re.compile(r"([0-9]{1,15})(?:\.([0-9]{1,15}))?")


class MemoryKind(StrEnum):
    NOTE = "note"
    REFERENCE = "reference"
    WORK = "work"

    @classmethod
    def of(cls, memory: Memory) -> "MemoryKind":
        return cls.WORK if work.is_work(memory) else cls.REFERENCE if memory.path else cls.NOTE


@dataclass(frozen=True)
class Selection:
    types: Collection[MemoryType] = ()
    status: Status | None = Status.ACTIVE
    source: str = ""
    agent: str = ""
    pinned: bool | None = None
    kind: MemoryKind | None = None
    path: str = ""  # Only the passages of this file.

    @property
    def is_indexed(self) -> bool:
        return self == Selection(types=self.types, kind=self.kind) and self.kind != MemoryKind.WORK

    def as_filter(self, view: View) -> Filter:
        """Return as much of the selection as the index can apply."""
        kinds = {MemoryKind.NOTE: (Kind.NOTE,), MemoryKind.REFERENCE: REFERENCES}
        return Filter(view.scopes, self.types, kinds=kinds.get(self.kind, ()) if self.kind else ())


@dataclass(frozen=True)
class Page:
    memories: list[Memory]
    next_cursor: str | None


def page(*, view: View, selection: Selection, limit: int, cursor: str = "") -> Page:
    last_row, last_entry = place_in(cursor)
    end = last_row + bool(last_entry) if cursor else None  # The first row that an earlier page had.
    limit = min(max(limit, 1), MAX_PAGE)
    references = References(view)
    if selection.is_indexed and not rebuild.is_degraded():
        # SQL would sort every match to find the newest, which takes seconds in a very large scope.
        mask = references.visible(selection.as_filter(view))
        rows = np.flatnonzero(mask[:end])[-limit - 1 :].tolist()
        wanted = Filter(view.scopes)
        memories = [memory for memory in Memory.objects.filter(row__in=rows).order_by("-row") if wanted.admits(memory)]
    else:
        matches = matching(view, selection).filter(**({"row__lt": end} if cursor else {}))
        memories = list(matches.order_by("-row")[: limit + 1])
    for memory in memories:
        memory.scope = view.scopes[memory.scope_id]
    entries = matching_work(view, selection).order_by("-after_memory", "-row")
    if cursor:
        entries = entries.filter(Q(after_memory__lt=last_row) | Q(after_memory=last_row, row__lt=last_entry))
    memories = sorted([*memories, *map(work.as_memory, entries[: limit + 1])], key=_place_of, reverse=True)
    return Page(
        references.served(memories[:limit]), cursor_after(memories[limit - 1]) if len(memories) > limit else None
    )


def cursor_after(memory: Memory) -> str:
    row, entry = _place_of(memory)
    return f"{row}.{entry}" if entry else str(row)


def _place_of(memory: Memory) -> tuple[int, int]:
    """Order a hand-off or a lesson just after the memory that was newest when it was written."""
    return (memory.attributes["after_memory"], -memory.row) if work.is_work(memory) else (memory.row, 0)


def place_in(cursor: str) -> tuple[int, int]:
    if not (place := _CURSOR.fullmatch(cursor or "0")):
        raise InvalidInput(
            "`cursor` is not one that Helix gave out.", "Pass `next_cursor` as it came, or leave it out."
        )
    return int(place[1]), int(place[2] or 0)


def newest_active(view: View, limit: int) -> list[Memory]:
    memories: list[Memory] = []
    cursor: str | None = ""
    while cursor is not None and len(memories) < limit:
        found = page(view=view, selection=Selection(), limit=limit - len(memories), cursor=cursor)
        memories, cursor = memories + found.memories, found.next_cursor
    return memories


def matching(view: View, selection: Selection) -> QuerySet[Memory]:
    if selection.kind == MemoryKind.WORK:
        return Memory.objects.none()
    references = References(view)
    memories = references.narrowed(Memory.objects.filter(scope__in=view.scopes))
    if selection.kind:
        memories = memories.filter(path="") if selection.kind == MemoryKind.NOTE else memories.exclude(path="")
    if selection.path:
        # The file may have another name on the branch that is checked out.
        scanned = [choice.scan.files.get(selection.path) for choice in references.choices]
        passages = [memory_id for file in scanned if file for memory_id in file.passages.values()]
        memories = memories.filter(Q(path=selection.path) | Q(id__in=among(passages)))
    if selection.types:
        memories = memories.filter(type__in=selection.types)
    if selection.status:
        memories = memories.filter(status=selection.status)
    if selection.pinned is not None:
        memories = memories.filter(pinned=selection.pinned)
    if said := {name: value for name in ("source", "agent") if (value := getattr(selection, name))}:
        memories = memories.filter(Exists(Provenance.objects.filter(memory=OuterRef("pk"), **said)))
    return memories


def matching_work(view: View, selection: Selection) -> QuerySet[WorkEntry]:
    entries = work.entries_in(view, selection.status)
    if selection.pinned or selection.path or selection.kind not in (None, MemoryKind.WORK):
        return entries.none()
    if selection.types and MemoryType.EPISODE not in selection.types:
        return entries.none()
    if selection.source:
        agent, _, kind = selection.source.rpartition(" ")
        entries = entries.filter(agent=agent, kind=kind)
    return entries.filter(agent=selection.agent) if selection.agent else entries
