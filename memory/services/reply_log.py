"""Logs what Helix said to agents. The caller pays for one append; the worker saves it a few seconds later."""

import logging
import re
from collections import deque
from collections.abc import Collection, Iterable
from datetime import timedelta
from functools import cache
from typing import Any, TypedDict

from django.db import DatabaseError
from django.utils import timezone

from memory.core import runtime
from memory.core.errors import HelixError
from memory.core.storable import storable
from memory.db.transactions import writing_locally
from memory.history import timeline
from memory.ids import new_id
from memory.importers.splitting import shorten
from memory.models import Memory, NotUseful, Occasion, SentReply, WorkEntry
from memory.recall.tokens import count_tokens
from memory.redaction import redact
from memory.scopes.resolve import View
from memory.work.quotations import Quotations

logger = logging.getLogger(__name__)

MAX_REPLIES = 1000
KEPT_FOR = timedelta(days=30)
MAX_TEXT_CHARS = 16_000  # More than any hook sends.
MAX_SUBJECT_CHARS = 300
MAX_OFFERS = 300
FLUSH_BATCH = 20  # Other writers get a turn between two.
_ID = re.compile(r"\b[0-9a-z]{12}\b")


class Offer(TypedDict):
    occasion: str
    cues: list[str] | None


class Unsaved(deque[SentReply]):
    def __init__(self) -> None:
        super().__init__(maxlen=MAX_REPLIES)


def record(
    view: View,
    text: str,
    offers: dict[str, Offer],
    *,
    occasion: Occasion = Occasion.BRIEFING,
    by_hook: bool = False,
    conversation: str = "",
    subject: str = "",
    withheld: str = "",
) -> None:
    """`subject` must be redacted already."""
    own = (scope.uid for scope in view.scopes.values() if scope.name == view.name)
    reply = SentReply(
        id=new_id(),
        at=timezone.now(),
        agent=view.agent,
        by_hook=by_hook,
        conversation=conversation,
        scope_uid=next(own, ""),
        scope_name=storable(view.name),
        occasion=occasion,
        subject=shorten(" ".join(storable(subject).split()), MAX_SUBJECT_CHARS),
        withheld=withheld,
        offers=dict(list(offers.items())[:MAX_OFFERS]),
        text=text,
    )
    runtime.get(Unsaved).append(reply)


def briefed(ids: Iterable[str]) -> dict[str, Offer]:
    return {each: Offer(occasion=Occasion.BRIEFING, cues=[]) for each in ids}


def flush() -> None:
    """Save what was recorded, as every reader must first. A store that cannot be written loses it quietly."""
    unsaved = runtime.get(Unsaved)
    try:
        while unsaved:
            with writing_locally():  # Taken first, so that a purge either finds a reply or is seen by it.
                _store([unsaved.popleft() for _ in range(min(FLUSH_BATCH, len(unsaved)))])
    except (DatabaseError, HelixError):
        unsaved.clear()
        logger.warning("replies were not recorded")


def drop_stale() -> None:
    """Delete old replies, and whatever is about a memory that is gone, such as after the store was replaced."""
    offers = dict(SentReply.objects.values_list("id", "offers"))
    marked = set(NotUseful.objects.values_list("memory_id", flat=True))
    if gone := _missing(marked.union(*offers.values())):
        erase_naming(ids=gone)
    if (old := SentReply.objects.filter(at__lte=timezone.now() - KEPT_FOR)).exists():
        with writing_locally():
            old.delete()


def clear() -> None:
    with writing_locally():
        runtime.get(Unsaved).clear()
        SentReply.objects.all().delete()


def make_private(conversation: str) -> None:
    """Take out what the user typed and the agent did, once the user asks for none of a conversation to be kept."""
    flush()
    told = SentReply.objects.filter(conversation=conversation).exclude(withheld=SentReply.Withheld.PRIVATE)
    for reply in told.exclude(subject="").only("offers"):
        offers = {each: {**offer, "cues": None} for each, offer in reply.offers.items()}
        with writing_locally():
            told.filter(id=reply.id).update(subject="", withheld=SentReply.Withheld.PRIVATE, offers=offers)


def erase_naming(*, ids: Collection[str], **_: Any) -> None:
    """Delete the replies that have these memories, also where one is only quoted beside another, and their marks."""
    flush()
    wanted = set(ids)
    with writing_locally():
        replies = SentReply.objects.values_list("id", "offers", "text")
        _delete(each for each, offers, text in replies if not wanted.isdisjoint([*offers, *_ID.findall(text)]))
        for batch in timeline.batches(wanted):
            NotUseful.objects.filter(memory_id__in=batch).delete()


def erase_quoting(quotations: Quotations) -> None:
    flush()
    is_quoting = cache(quotations.are_in)  # Many briefings are the same.
    replies = SentReply.objects.values_list("id", "subject", "text")
    _delete([each for each, subject, text in replies if is_quoting(subject) or is_quoting(text)])


def erase_what_may_quote() -> None:
    """Erase every subject, and each reply with a hand-off or a lesson.

    A teammate's purge arrives with its wording already gone, so nothing can tell which of these quote it.
    """
    flush()
    work = set(WorkEntry.objects.values_list("id", flat=True))
    with writing_locally():
        _delete(each for each, offers in SentReply.objects.values_list("id", "offers") if not work.isdisjoint(offers))
        SentReply.objects.exclude(subject="").update(subject="", withheld=SentReply.Withheld.PURGE)


def _store(replies: list[SentReply]) -> None:
    gone = _missing({each for reply in replies for each in reply.offers})
    kept = [reply for reply in replies if gone.isdisjoint(reply.offers)]
    for reply in kept:
        reply.tokens, text = count_tokens(reply.text), redact(storable(reply.text)).text
        reply.text, reply.is_cut = text[:MAX_TEXT_CHARS], len(text) > MAX_TEXT_CHARS
    SentReply.objects.bulk_create(kept)
    _delete(SentReply.objects.order_by("-at").values_list("id", flat=True)[MAX_REPLIES:])


def _missing(ids: Collection[str]) -> set[str]:
    missing = set(ids)
    for batch in timeline.batches(ids):
        for model in (Memory, WorkEntry):
            missing.difference_update(model.objects.filter(id__in=batch).values_list("id", flat=True))
    return missing


def _delete(ids: Iterable[str]) -> None:
    for batch in timeline.batches(list(ids)):
        with writing_locally():
            SentReply.objects.filter(id__in=batch).delete()
