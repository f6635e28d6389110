"""Learning from a slice of conversation: redact, gate, extract, store."""

import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Literal

from django.utils import timezone

from memory.background import queue
from memory.caller import Caller
from memory.database import writing
from memory.embedding import selection
from memory.embedding.passages import Embedded
from memory.errors import TooLarge
from memory.history.commits import commit
from memory.history.state import Origin
from memory.learning.extraction import Extraction, Statement, extract
from memory.limits import MAX_SLICE_BYTES
from memory.models import Job
from memory.scopes.resolve import scope_for_writing, view_for
from memory.services import drafts, remember
from memory.validation import clean_label, clean_text

logger = logging.getLogger(__name__)

JOB = "slice"
EXTRACTOR = "rules"
# About what can be extracted while the caller waits.
INLINE_BYTES = 2000


@dataclass(frozen=True)
class Outcome:
    status: Literal["stored", "queued", "skipped"]
    ids: list[str] = field(default_factory=list)
    reason: str = ""


@dataclass(frozen=True)
class _Telling:
    caller: Caller
    scope: str
    source: str
    said_at: datetime


def observe(*, caller: Caller, text: str, scope: str = "", source: str = "", replaces: Sequence[str] = ()) -> Outcome:
    try:
        text = clean_text(text, field="content", max_bytes=MAX_SLICE_BYTES)
    except TooLarge as error:
        raise TooLarge(f"{error.message} Nothing was stored.", "Send what was decided, not logs or files.") from None
    telling = _Telling(caller, scope, clean_label(source, field="source") or caller.agent, timezone.now())
    if replaces:
        # Naming what it replaces shows that the text is meant to be kept, whatever the gate would think.
        stored = remember.remember(
            caller=caller, text=text, scope=scope, source=source, replaces=replaces, field="content"
        )
        return Outcome("stored", [stored.id])
    if len(text.encode()) > INLINE_BYTES or (extraction := _try_extract(text)) is None:
        _enqueue(text, telling)
        return Outcome("queued")
    if not extraction.statements:
        view_for(caller, scope)  # A wrong scope is an error even when there is nothing to put in it.
        return Outcome("skipped", reason=extraction.reason)
    return Outcome("stored", _store(extraction.statements, telling, _embed(extraction.statements)))


def process_queued(job: Job) -> None:
    payload = job.payload
    said_at = datetime.fromisoformat(payload["said_at"])
    telling = _Telling(Caller(**payload["caller"]), payload["scope"], payload["source"], said_at)
    statements = extraction_of(payload["text"]).statements
    with writing():
        # A purge may have struck something from it meanwhile; then it is read again.
        if Job.objects.filter(pk=job.pk).values_list("payload", flat=True).first() == payload:
            _store(statements, telling, None)
            queue.finish(job)


def strike_from_queue(texts: Collection[str]) -> None:
    """For a purge: takes the texts out of the slices that are still waiting."""
    for job in Job.objects.filter(kind=JOB).iterator():
        rest = job.payload["text"]
        for text in sorted(texts, key=len, reverse=True):
            rest = re.sub(r"\s+".join(map(re.escape, text.rstrip(".").split())), "", rest, flags=re.IGNORECASE)
        if rest != job.payload["text"]:
            Job.objects.filter(pk=job.pk).update(payload={**job.payload, "text": rest})


def extraction_of(text: str) -> Extraction:
    embedder = selection.current()
    return extract(text, embedder if embedder.is_quick else None)


def _try_extract(text: str) -> Extraction | None:
    """None if the extractor fails. The slice then waits in the queue, where its failures are on show."""
    try:
        return extraction_of(text)
    except Exception:
        logger.exception("extraction failed")
        return None


def _enqueue(text: str, telling: _Telling) -> None:
    # The project is settled now, since the caller's folder may be gone by the time the job runs.
    with commit(actor=telling.caller.agent, action="add scope"):
        project = scope_for_writing(telling.caller, telling.scope).name
        caller = replace(telling.caller, folder="", default_scope=project)
        said = {"scope": telling.scope and project, "source": telling.source, "said_at": telling.said_at.isoformat()}
        queue.enqueue(JOB, {"text": text, "caller": asdict(caller), **said})


def _embed(statements: Sequence[Statement]) -> Embedded | None:
    return drafts.embed_if_quick([(statement.content, statement.type) for statement in statements])


def _store(statements: Sequence[Statement], telling: _Telling, embedded: Embedded | None) -> list[str]:
    caller = telling.caller
    with commit(actor=caller.agent, action="learn") as change:
        made = [
            drafts.Draft(
                statement.content,
                statement.type,
                drafts.home_scope(caller, telling.scope, statement.content),
                Origin(telling.source, caller.agent, telling.said_at, EXTRACTOR, statement.by_user),
            )
            for statement in statements
        ]
        return list(dict.fromkeys(stored.id for stored in drafts.store(change, made, embedded=embedded)))
