"""Learns from a slice of conversation: redacts, gates, extracts and stores it."""

import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Literal, Self

from django.utils import timezone

from memory.core.caller import OWNER, Caller
from memory.core.errors import TooLarge
from memory.core.limits import MAX_SLICE_BYTES
from memory.db.transactions import writing
from memory.embedding import selection
from memory.embedding.passages import Embedded
from memory.extraction import Extraction, Statement, extract
from memory.history.commits import commit
from memory.history.state import Origin
from memory.jobs import queue
from memory.learning import belief, drafts, near_misses, packages
from memory.llm import router
from memory.llm.rewriting import rewritten
from memory.models import Job
from memory.redaction import redact
from memory.scopes.resolve import scope_for_writing, view_for
from memory.services import remember
from memory.stats import tallies
from memory.stats.tallies import Counted
from memory.validation import admitted_text, clean_label

logger = logging.getLogger(__name__)

JOB = "slice"
EXTRACTOR = "rules"
# About what can be extracted while the caller waits.
INLINE_BYTES = 2000
SLICES_PER_REQUEST = 10


@dataclass(frozen=True)
class Outcome:
    status: Literal["stored", "queued", "skipped"]
    ids: list[str] = field(default_factory=list)
    reason: str = ""


@dataclass(frozen=True)
class _SliceOrigin:
    caller: Caller
    scope: str
    source: str
    said_at: datetime
    folder: str

    @property
    def is_users(self) -> bool:
        """Tell whether text that names no speaker is the user's word. An agent may be passing on its own."""
        return self.caller.is_owner or self.source == OWNER

    @classmethod
    def of(cls, job: Job) -> Self:
        payload = job.payload
        said_at, folder = datetime.fromisoformat(payload["said_at"]), payload["folder"] if job.is_ours else ""
        return cls(Caller(**payload["caller"]), payload["scope"], payload["source"], said_at, folder)


def observe(*, caller: Caller, text: str, scope: str = "", source: str = "", replaces: Sequence[str] = ()) -> Outcome:
    try:
        text = admitted_text(text, field="content", max_bytes=MAX_SLICE_BYTES)
    except TooLarge as error:
        raise TooLarge(f"{error.message} Nothing was stored.", "Send what was decided, not logs or files.") from None
    origin = _SliceOrigin(
        caller, scope, clean_label(source, field="source") or caller.agent, timezone.now(), caller.folder
    )
    if replaces:
        # Naming what it replaces shows that the text is meant to be kept, whatever the gate would think.
        stored = remember.remember(
            caller=caller, text=text, scope=scope, source=source, replaces=replaces, field="content"
        )
        return Outcome("stored", [stored.id])
    if len(text.encode()) > INLINE_BYTES or (extraction := _try_extract(text, origin)) is None:
        _enqueue(text, origin)
        return Outcome("queued")
    if not extraction.statements:
        view_for(caller, scope)  # A wrong scope is an error even when there is nothing to put in it.
        if corrections := near_misses.corrections_in(text, caller, scope):
            found = [(statement, belief.NEAR_MISS) for statement in corrections]
            return Outcome("stored", _store(found, origin, _embed(corrections)))
        tallies.count(Counted.DROPPED, extraction.reason)
        return Outcome("skipped", reason=extraction.reason)
    if router.usable():
        _enqueue(text, origin)
        return Outcome("queued")
    found = [(statement, "") for statement in extraction.statements]
    return Outcome("stored", _store(found, origin, _embed(extraction.statements)))


def process_queued(job: Job) -> None:
    """Extract and store a queued slice.

    With a language model, the slices that wait behind this one share its request.
    """
    batch = [(job, extraction_of(job.payload["text"], by_user=_SliceOrigin.of(job).is_users))]
    if not job.is_ours:  # Only its own member can agree to a conversation going to a model.
        _finish(job, batch[0][1], [(statement, "") for statement in batch[0][1].statements])
        return
    if router.usable():
        later = Job.objects.filter(kind=JOB, attempts=0, pk__gt=job.pk, member=job.member)
        waiting = later.order_by("pk")[: SLICES_PER_REQUEST - 1]
        extracted = [(other, _try_extract(other.payload["text"], _SliceOrigin.of(other))) for other in waiting]
        batch += [(other, found) for other, found in extracted if found]
    rewrites = iter(rewritten([statement for _, extraction in batch for statement in extraction.statements]))
    for each, extraction in batch:
        _finish(each, extraction, [part for _ in extraction.statements for part in next(rewrites)])


def _finish(job: Job, extraction: Extraction, found: Sequence[tuple[Statement, str]]) -> None:
    with writing():
        # A purge may have struck something from it meanwhile; then it is read again.
        if Job.objects.filter(pk=job.pk).values_list("payload", flat=True).first() == job.payload:
            _store(found, _SliceOrigin.of(job), None)
            queue.finish(job)
            if not found:
                tallies.count(Counted.DROPPED, extraction.reason)


def remove_from_queue(texts: Collection[str]) -> None:
    """Remove purged texts from the slices that are still waiting."""
    for job in Job.objects.filter(kind=JOB).iterator():
        rest = job.payload["text"]
        for text in sorted(texts, key=len, reverse=True):
            rest = re.sub(r"\s+".join(map(re.escape, text.rstrip(".").split())), "", rest, flags=re.IGNORECASE)
        if rest != job.payload["text"]:
            Job.objects.filter(pk=job.pk).update(payload={**job.payload, "text": rest})


def extraction_of(text: str, *, by_user: bool = True) -> Extraction:
    embedder = selection.current()
    found = extract(text, embedder if embedder.is_quick else None, by_user=by_user)
    # Unescaping a transcript can uncover a secret that the first pass could not see.
    statements = (replace(each, content=redact(each.content).text) for each in found.statements)
    return replace(found, statements=tuple(statements))


def _try_extract(text: str, origin: _SliceOrigin) -> Extraction | None:
    """Extract statements, or return None if the extractor fails.

    The slice then waits in the queue, where its failures are visible.
    """
    try:
        return extraction_of(text, by_user=origin.is_users)
    except Exception:
        logger.exception("extraction failed")
        return None


def _enqueue(text: str, origin: _SliceOrigin) -> None:
    # The project is settled now, since the caller's folder may be gone by the time the job runs.
    with commit(actor=origin.caller.agent, action="add scope"):
        project = scope_for_writing(origin.caller, origin.scope).name
        caller = replace(origin.caller, folder="", default_scope=project)
        said = {"scope": origin.scope and project, "source": origin.source, "said_at": origin.said_at.isoformat()}
        queue.enqueue(JOB, {"text": text, "caller": asdict(caller), "folder": origin.folder, **said})


def _embed(statements: Sequence[Statement]) -> Embedded | None:
    return drafts.embed_if_quick([(statement.content, statement.type) for statement in statements])


def _store(found: Sequence[tuple[Statement, str]], origin: _SliceOrigin, embedded: Embedded | None) -> list[str]:
    """Store statements and return their ids.

    Each statement comes with the name of what extracted it, if that was not the usual rules.
    """
    caller = origin.caller
    with commit(actor=caller.agent, action="learn") as change:
        made = [
            drafts.Draft(
                statement.content,
                statement.type,
                home := drafts.target_scope(caller, origin.scope, statement.content),
                Origin.of(caller, origin.source, origin.said_at, extractor or EXTRACTOR, by_user=statement.by_user),
                packages.attributes_for(origin.folder, home),
            )
            for statement, extractor in found
        ]
        stored = drafts.store(change, made, folder=origin.folder, embedded=embedded)
        return list(dict.fromkeys(each.id for each in stored))
