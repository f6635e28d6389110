"""Writes hand-offs and lessons to this home's own table, and lets them expire."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max
from django.utils import timezone

from memory.core.storable import storable
from memory.core.vocabulary import Status
from memory.db.bulk import among
from memory.db.transactions import writing_locally
from memory.ids import derived_id, new_id
from memory.index.terms import index_terms
from memory.models import Conversation, Memory, Scope, WorkEntry
from memory.work.progress import Progress

KEPT_FOR = {WorkEntry.Kind.HAND_OFF: timedelta(days=30), WorkEntry.Kind.LESSON: timedelta(days=90)}
MAX_PER_SCOPE = {WorkEntry.Kind.HAND_OFF: 50, WorkEntry.Kind.LESSON: 300}


@dataclass(frozen=True)
class Occasion:
    """Where and when something happened."""

    scope: Scope
    agent: str
    conversation: str
    checkout: str
    branch: str
    at: datetime


@dataclass(frozen=True)
class Saved:
    id: str
    content: str
    type: str
    is_new: bool


def conversation_key(session: str) -> str:
    return derived_id("conversation", session)


def hand_off_of(conversation: str) -> WorkEntry | None:
    return WorkEntry.objects.filter(
        kind=WorkEntry.Kind.HAND_OFF, conversation=conversation, status=Status.ACTIVE
    ).first()


def save_hand_off(progress: Progress, occasion: Occasion) -> WorkEntry:
    """Replace a conversation's hand-off, which keeps its id."""
    content = progress.hand_off(
        agent=occasion.agent, checkout=occasion.checkout, branch=occasion.branch, at=occasion.at
    )
    with writing_locally():
        entry = hand_off_of(occasion.conversation) or WorkEntry(id=new_id(), kind=WorkEntry.Kind.HAND_OFF)
        return save(entry, content, vars(progress), occasion)


def save(entry: WorkEntry, content: str, details: dict[str, Any], occasion: Occasion) -> WorkEntry:
    kind, now = WorkEntry.Kind(entry.kind), timezone.now()
    entry.content, entry.details, entry.status = content, details, Status.ACTIVE
    entry.terms = f" {' '.join(index_terms(f'{kind} {content}'))} "
    entry.scope_uid, entry.agent, entry.conversation = occasion.scope.uid, occasion.agent, occasion.conversation
    entry.checkout, entry.branch = storable(occasion.checkout), storable(occasion.branch)
    entry.after_memory = Memory.objects.aggregate(last=Max("row"))["last"] or 0
    entry.said_at, entry.updated_at, entry.expires_at = occasion.at, now, now + KEPT_FOR[kind]
    with writing_locally():
        entry.save()
        alike = WorkEntry.objects.filter(kind=kind, scope_uid=entry.scope_uid).order_by("-said_at")
        WorkEntry.objects.filter(pk__in=list(alike.values_list("pk", flat=True)[MAX_PER_SCOPE[kind] :])).delete()
    return entry


def set_status(entries: Collection[WorkEntry], status: Status) -> None:
    with writing_locally():
        WorkEntry.objects.filter(pk__in=[entry.pk for entry in entries]).update(
            status=status, updated_at=timezone.now()
        )


def delete(entries: Collection[WorkEntry]) -> None:
    with writing_locally():
        WorkEntry.objects.filter(pk__in=[entry.pk for entry in entries]).delete()


def set_aside(entry: WorkEntry) -> None:
    """Hide an entry that the user made a memory of, so that undoing that can bring it back."""
    set_status([entry], Status.SUPERSEDED)


def set_aside_ids() -> list[str]:
    return list(WorkEntry.objects.filter(status=Status.SUPERSEDED).values_list("id", flat=True))


def bring_back(ids: Collection[str]) -> None:
    """Show again the entries that these memories were made of. Each needs a new id, since its memory has the old."""
    for entry in WorkEntry.objects.filter(status=Status.SUPERSEDED, id__in=ids):
        if entry.kind == WorkEntry.Kind.HAND_OFF and hand_off_of(entry.conversation):
            delete([entry])  # The conversation has gone on.
            continue
        with writing_locally():
            WorkEntry.objects.filter(pk=entry.pk).update(id=new_id(), status=Status.ACTIVE, updated_at=timezone.now())


def drop_orphans() -> None:
    """Delete what was set aside for a memory that is gone, since the user can no longer see or purge it."""
    ids = set_aside_ids()
    if gone := set(ids).difference(Memory.objects.filter(id__in=among(ids)).values_list("id", flat=True)):
        delete(WorkEntry.objects.filter(id__in=gone))


def drop_expired() -> None:
    drop_orphans()
    now = timezone.now()
    expired = WorkEntry.objects.filter(expires_at__lte=now)
    silent = Conversation.objects.filter(seen_at__lte=now - KEPT_FOR[WorkEntry.Kind.HAND_OFF])
    if expired.exists() or silent.exists():
        with writing_locally():
            expired.delete()
            silent.delete()
