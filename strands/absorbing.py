"""Reads an opened file into an `Arrival`. Import, merge, preview and sync all come through here."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from memory.history import timeline
from memory.history.arrival import Arrival
from memory.history.diff import Diff
from memory.history.hashing import RevisionRecord
from memory.history.union import ScopeUnion, unite, unite_scopes
from memory.models import Revision
from strands import identity
from strands.dna.snapshot import History
from strands.embeddings import Adopter
from strands.models import Parent
from strands.opening import Opened

Progress = Callable[[float], None]
Histories = dict[str, list[RevisionRecord]]


@dataclass(frozen=True)
class Absorbed:
    version: int | None  # None for a preview, and if the file brought nothing.
    diff: Diff
    conflicts: int  # Memories that now wait for review.
    redacted: int  # Memories that held a secret.
    needs_embedding: bool
    notices: list[str]


def scopes_in(strand: Opened, wanted: Collection[str] | None = None) -> ScopeUnion:
    histories = [each for each in strand.reader.scopes() if wanted is None or each.subject in wanted]
    return unite_scopes(unite({history.subject: history.records() for history in histories}))


def absorb(
    strand: Opened, arrival: Arrival, *, vet: Callable[[Histories], Histories], report_progress: Progress
) -> Absorbed:
    """`vet` may leave out or cut down the histories of each batch."""
    adopter = Adopter(strand.reader, strand.manifest.embedding_space)
    for batch in news(strand, report_progress):
        written = arrival.take(unite(vet({history.subject: history.records() for history in batch})))
        adopter.adopt(written, {history.subject: history.number for history in batch})
    arrival.finish()
    return outcome(arrival, adopter)


def outcome(arrival: Arrival, adopter: Adopter) -> Absorbed:
    change, diff = arrival.change, arrival.builder.finish()
    version = change.version if change and change.revision_ids else None
    needs_embedding = bool(diff.total) and not adopter.is_same_space
    return Absorbed(version, diff, arrival.conflicts, arrival.redacted, needs_embedding, [])


def news(strand: Opened, report_progress: Progress) -> Iterator[list[History]]:
    """The histories that have something we lack. The rest are never parsed, so a merge costs by its changes."""
    for batch in all_histories(strand, report_progress):
        ids = timeline.batches(row.id for history in batch for row in history.rows)
        salts = {
            key: salt for part in ids for key, salt in Revision.objects.filter(id__in=part).values_list("id", "salt")
        }
        # A revision without its salt is one without its payload, which this file may have.
        lacking = {
            row.subject for each in batch for row in each.rows if row.id not in salts or row.salt > salts[row.id]
        }
        if lacking:
            yield [history for history in batch if history.subject in lacking]


def all_histories(strand: Opened, report_progress: Progress) -> Iterator[list[History]]:
    """In batches that are bounded in bytes too, since one history may be large."""
    batch: list[History] = []
    size = 0
    for history in strand.reader.memories():
        batch.append(history)
        size += sum(len(row.payload) for row in history.rows)
        if len(batch) == timeline.BATCH or size > 8 * 1024**2:
            report_progress(min(history.number / max(strand.manifest.counts.revisions, 1), 1))
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def remember_author(strand: Opened) -> None:
    """Call it in the transaction that takes the file in, so that a refusal trusts nobody."""
    manifest = strand.manifest
    identity.trust(manifest.author)
    is_news = not Parent.objects.filter(device=manifest.device, version__gte=manifest.version).exists()
    if manifest.kind == "whole" and is_news:
        values = manifest.model_dump(include={"strand_id", "version", "history_head"})
        Parent.objects.update_or_create(device=manifest.device, defaults=values)
