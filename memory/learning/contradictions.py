"""Flags a note that a passage of a file contradicts. Neither is ever retired for it, and passages are not compared."""

import re
from collections.abc import Collection, Iterable

import numpy as np

from memory.core.caller import HELIX
from memory.core.vectors import unit_rows
from memory.core.vocabulary import MemoryType, Status
from memory.history.commits import commit
from memory.history.projection import states_of
from memory.index import cache, damage, vectors
from memory.index.catalog import REFERENCES, Filter, Kind
from memory.jobs import priority, queue
from memory.judge import Ruling, Verdict, rule_on
from memory.learning import belief
from memory.learning.earlier_rulings import was_ruled_on
from memory.models import ConflictReason, Job, Memory, Scope
from memory.recall.references import own_words
from memory.recall.rows import memories_at, memories_with_ids

JOB = "compare with files"
IDS_PER_JOB = 50
SHORTLIST = 16
COMPARED = 2
MIN_COSINE = 0.55

_TELLS_OF_THE_PAST = re.compile(r"(?:^|/)(?:change(?:log|s)|history|news|release[-_ ]?notes)[./]", re.IGNORECASE)
_LASTING_TYPES = [kind for kind in MemoryType if kind != MemoryType.EPISODE]


def check_soon(scope: Scope, ids: Iterable[str]) -> None:
    """Queue new passages to be compared with the scope's notes, if it has any."""
    if scope.memories.filter(status=Status.ACTIVE, type__in=_LASTING_TYPES, path="").exists():
        queue.enqueue_ids(JOB, ids, per_job=IDS_PER_JOB)


def process_queued(job: Job) -> None:
    check(job.payload["ids"])
    queue.finish(job)


def check(ids: Collection[str]) -> None:
    """Compare each note with the nearest passages, and each passage with the nearest notes."""
    pairs = []
    for memory in memories_with_ids(ids):
        priority.yield_to_callers()
        if memory.status == Status.ACTIVE and memory.type != MemoryType.EPISODE:
            nearest = _nearest_of_the_other_kind(memory)
            pairs += [(other, memory) if memory.path else (memory, other) for other in nearest]
    pairs = [(note, passage) for note, passage in pairs if not _TELLS_OF_THE_PAST.search(passage.path)]
    rulings = rule_on([(own_words(passage), note.content) for note, passage in pairs])
    for (note, passage), ruling in zip(pairs, rulings, strict=True):
        if _is_contradiction(note, passage, ruling) and not _was_ruled_on(note, passage):
            _flag(note, passage)


def _is_contradiction(note: Memory, passage: Memory, ruling: Ruling) -> bool:
    """A note that adds to a long passage often reads as a partial correction of it, but then only in that order."""
    if ruling.verdict is Verdict.CONFLICT and ruling.is_sure:
        [backwards] = rule_on([(note.content, own_words(passage))])
        return backwards.is_sure and backwards.verdict in (Verdict.SUPERSEDES, Verdict.CONFLICT)
    return ruling.verdict is Verdict.SUPERSEDES


def _nearest_of_the_other_kind(memory: Memory) -> list[Memory]:
    wanted = Filter([memory.scope_id], _LASTING_TYPES, kinds=[Kind.NOTE] if memory.path else REFERENCES)
    mask = cache.get().catalog.visible(wanted)
    cosines: dict[int, float] = {}
    with damage.watching(damage.Part.VECTORS):
        if mask.any() and (own := vectors.load([memory.row]).get(memory.row)) is not None:
            vector = unit_rows(own[:1].astype(np.float32))[0]
            cosines = vectors.cosines(vector, vectors.shortlist(vector, mask, SHORTLIST))
    nearest = sorted(cosines, key=lambda row: -cosines[row])[:COMPARED]
    return list(filter(wanted.admits, memories_at([row for row in nearest if cosines[row] >= MIN_COSINE])))


def _was_ruled_on(note: Memory, passage: Memory) -> bool:
    states = states_of([note.id, passage.id])
    return len(states) < 2 or was_ruled_on(states[note.id], states[passage.id])


def _flag(note: Memory, passage: Memory) -> None:
    with commit(actor=HELIX, action="flag") as change:
        states = states_of([note.id, passage.id])
        as_judged = [(note.content, Status.ACTIVE), (passage.content, Status.ACTIVE)]
        now = [(state.content, state.status) for each in (note, passage) if (state := states.get(each.id))]
        if now == as_judged:
            change.follows_from(states)
            change.put(belief.flagged(states[passage.id], states[note.id], agent=HELIX, at=change.at))
            reason = {"reason": f"{passage.source[-150:]} says otherwise"}
            ConflictReason.objects.update_or_create(memory_id=note.row, other=passage.id, defaults=reason)
