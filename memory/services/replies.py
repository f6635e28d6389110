"""Shows the user what Helix said to agents, and takes their word that a memory in it was not useful."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from memory.core.errors import NotFound
from memory.core.vocabulary import GLOBAL
from memory.db.transactions import writing_locally
from memory.history import timeline
from memory.importers.splitting import shorten
from memory.models import Memory, NotUseful, Occasion, SentReply, WorkEntry
from memory.scopes.resolve import all_scopes, scope_keys
from memory.services import reply_log

MAX_MARKS = 2000
PREVIEW_CHARS = 240
_AS_STORED = ("id", "at", "agent", "by_hook", "conversation", "occasion", "subject", "tokens", "text", "is_cut")


@dataclass(frozen=True)
class OfferedMemory:
    id: str
    preview: str  # As it reads now.
    occasion: Occasion
    is_not_useful: bool


@dataclass(frozen=True)
class ReplySummary:
    id: str
    at: datetime
    agent: str
    by_hook: bool
    conversation: str
    scope: str
    occasion: Occasion
    subject: str
    withheld: SentReply.Withheld | None  # Why there is no subject.
    tokens: int
    text: str
    is_cut: bool
    memories: list[OfferedMemory]


@dataclass(frozen=True)
class ReplyPage:
    replies: list[ReplySummary]
    total: int
    agents: list[str]  # All that the log has, whatever was asked for.


@dataclass(frozen=True)
class NotUsefulMark:
    reply_id: str
    memory_id: str
    preview: str
    scope: str
    occasion: Occasion
    subject: str  # Empty once its reply has left the log.
    at: datetime


def page(*, scope: str, agent: str, occasion: str, limit: int, before: datetime | None = None) -> ReplyPage:
    """Return the latest replies. An empty filter passes all."""
    reply_log.flush()
    names = _scope_names()
    replies = SentReply.objects.filter(at__gt=timezone.now() - reply_log.KEPT_FOR)
    agents = sorted(replies.values_list("agent", flat=True).distinct())
    if scope:
        uids = [uid for uid, name in names.items() if name == scope]
        replies = replies.filter(Q(scope_uid__in=uids) | (Q(scope_name=scope) & ~Q(scope_uid__in=list(names))))
    replies = replies.filter(**{name: value for name, value in (("agent", agent), ("occasion", occasion)) if value})
    latest = list((replies.filter(at__lt=before) if before else replies).order_by("-at")[:limit])
    previews = _previews({each for reply in latest for each in reply.offers})
    marks = NotUseful.objects.filter(reply_id__in=[reply.id for reply in latest])
    marked = set(marks.values_list("reply_id", "memory_id"))
    summaries = [
        ReplySummary(
            **{name: getattr(reply, name) for name in _AS_STORED},
            scope=names.get(reply.scope_uid, reply.scope_name),
            withheld=SentReply.Withheld(reply.withheld) if reply.withheld else None,
            memories=[
                OfferedMemory(each, previews.get(each, ""), offer["occasion"], (reply.id, each) in marked)
                for each, offer in reply.offers.items()
            ],
        )
        for reply in latest
    ]
    return ReplyPage(summaries, replies.count(), agents)


def mark_not_useful(*, reply_id: str, memory_id: str) -> None:
    reply_log.flush()
    with writing_locally():
        reply = SentReply.objects.filter(id=reply_id).first()
        if reply is None or memory_id not in reply.offers:
            raise NotFound(
                "No reply in the log has that memory.", "It may have expired, or been purged. List them again."
            )
        verdict = {"scope_uid": reply.scope_uid or GLOBAL, "at": timezone.now(), **reply.offers[memory_id]}
        NotUseful.objects.get_or_create(reply_id=reply_id, memory_id=memory_id, defaults=verdict)
        oldest = NotUseful.objects.order_by("-pk").values_list("pk", flat=True)[MAX_MARKS:]
        NotUseful.objects.filter(pk__in=list(oldest)).delete()


def take_back(*, reply_id: str, memory_id: str) -> None:
    with writing_locally():
        NotUseful.objects.filter(reply_id=reply_id, memory_id=memory_id).delete()


def marks() -> list[NotUsefulMark]:
    """Return every "not useful" in force, the latest first."""
    found, names = list(NotUseful.objects.order_by("-pk")), _scope_names()
    previews = _previews({mark.memory_id for mark in found})
    subjects = dict(SentReply.objects.exclude(subject="").values_list("id", "subject"))
    return [
        NotUsefulMark(
            mark.reply_id,
            mark.memory_id,
            previews[mark.memory_id],
            names[mark.scope_uid],
            Occasion(mark.occasion),
            subjects.get(mark.reply_id, ""),
            mark.at,
        )
        for mark in found
        if mark.memory_id in previews and mark.scope_uid in names
    ]


def _scope_names() -> dict[str, str]:
    """Return, by uid, the name of the scope that each one is now part of."""
    names = {scope.pk: scope.name for scope in all_scopes()}
    return {uid: names[key] for uid, key in scope_keys().items() if key in names}


def _previews(ids: Collection[str]) -> dict[str, str]:
    return {
        memory_id: shorten(" ".join(content.split()), PREVIEW_CHARS)
        for batch in timeline.batches(ids)
        for model in (Memory, WorkEntry)
        for memory_id, content in model.objects.filter(id__in=batch).values_list("id", "content")
    }
