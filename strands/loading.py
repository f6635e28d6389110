"""Reads an opened file into a `Merge`. Import, merge, preview and sync all come through here."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain

from memory.db.backend import backend
from memory.db.bulk import among
from memory.history import timeline
from memory.history.diff import Diff
from memory.history.hashing import RevisionRecord
from memory.jobs.tasks import Progress
from memory.models import Revision
from memory.replication.merging import Merge
from memory.replication.screening import Screened, screener
from memory.replication.union import ScopeUnion, unite, unite_scopes
from strands import authors, identity
from strands.dna.snapshot import History
from strands.embeddings import VectorImporter
from strands.models import Parent
from strands.opening import Opened

SCREEN_AFTER, LOOK_AHEAD = 1000, 2

Histories = dict[str, list[RevisionRecord]]


@dataclass(frozen=True)
class MergeOutcome:
    version: int | None  # None for a preview, and if the file brought nothing.
    diff: Diff
    conflicts: int  # Memories that now wait for review.
    redacted: int  # Memories that held a secret.
    needs_embedding: bool
    notices: list[str]


def scopes_in(strand: Opened, wanted: Collection[str] | None = None) -> ScopeUnion:
    histories = [each for each in strand.reader.scopes() if wanted is None or each.subject in wanted]
    return unite_scopes(unite(records_of(histories)))


def merge_histories(
    strand: Opened, merger: Merge, *, vet: Callable[[Histories], Histories], report_progress: Progress
) -> MergeOutcome:
    """Merge a file's new histories, batch by batch. `vet` may leave out or cut down the histories of each batch."""
    vector_importer = VectorImporter(strand.reader, strand.manifest.embedding_space)
    for batch, histories, screened in prepared(new_histories(strand, report_progress)):
        written = merger.take(unite(vet(histories), screened.clean), screened.analyses)
        vector_importer.import_batch(written, {history.subject: history.number for history in batch})
    merger.purge_duplicates(lambda ids: vet({memory_id: [_tombstone(memory_id, strand)] for memory_id in ids}).keys())
    merger.finish()
    if merger.change:
        authors.note_signer(strand.manifest)
    return outcome(merger, vector_importer)


def _tombstone(memory_id: str, strand: Opened) -> RevisionRecord:
    """Make a tombstone that is never stored, to vet a purge that only follows from the file as if the file held it."""
    kind, manifest = Revision.Kind.TOMBSTONE.value, strand.manifest
    return RevisionRecord.seal(
        kind=kind, subject=memory_id, parents=[], device=manifest.device, at=manifest.created_at, payload=""
    )


def outcome(merger: Merge, vector_importer: VectorImporter) -> MergeOutcome:
    change, diff = merger.change, merger.builder.finish()
    version = change.version if change and change.revision_ids else None
    needs_embedding = bool(diff.total) and not vector_importer.is_same_space
    return MergeOutcome(version, diff, merger.conflicts, merger.redacted, needs_embedding, [])


def new_histories(strand: Opened, report_progress: Progress) -> Iterator[list[History]]:
    """Yield the histories that have something we lack. The rest are never parsed, so a merge costs by its changes."""
    for batch in all_histories(strand, report_progress):
        ids = among(row.id for history in batch for row in history.rows)
        salts = dict(Revision.objects.filter(id__in=ids).values_list("id", "salt"))
        # A revision without its salt is one without its payload, which this file may have.
        lacking = {
            row.subject for each in batch for row in each.rows if row.id not in salts or row.salt > salts[row.id]
        }
        if lacking:
            yield [history for history in batch if history.subject in lacking]


def all_histories(strand: Opened, report_progress: Progress) -> Iterator[list[History]]:
    """Yield every history, in batches that are bounded in bytes too, since one history may be large."""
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


def prepared(batches: Iterable[list[History]]) -> Iterator[tuple[list[History], Histories, Screened]]:
    """Parse each batch.

    Once there proves to be much to do, a child process screens the next batches while this one is stored.
    """
    remaining, count = iter(batches), 0
    for batch in remaining:
        yield batch, records_of(batch), Screened()
        count += len(batch)
        if count >= SCREEN_AFTER:
            break
    else:
        return
    ahead: deque[tuple[list[History], Histories, Future[Screened]]] = deque()
    with ThreadPoolExecutor(1) as pool, screener() as child:
        for following in chain(remaining, [None] * LOOK_AHEAD):
            if following:
                histories = records_of(following)
                ahead.append((following, histories, pool.submit(child.screen, [*chain(*histories.values())])))
            if len(ahead) > (LOOK_AHEAD if following else 0):
                batch, histories, screening = ahead.popleft()
                yield batch, histories, screening.result()


def records_of(histories: Iterable[History]) -> Histories:
    return {history.subject: history.records() for history in histories}


def remember_author(strand: Opened) -> None:
    """Trust a file's author and record its version.

    Call this in the transaction that takes the file in, so that a refusal trusts nobody.
    """
    manifest = strand.manifest
    backend.with_the_commit(lambda: identity.trust(manifest.author))
    authors.note_signer(manifest)
    is_newer = not Parent.objects.filter(device=manifest.device, version__gte=manifest.version).exists()
    if manifest.kind == "whole" and is_newer:
        values = manifest.model_dump(include={"strand_id", "version", "history_head"})
        Parent.objects.update_or_create(device=manifest.device, defaults=values)
