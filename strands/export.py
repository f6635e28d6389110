"""Writes the store, or part of it, as a `.dna` file."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from django.utils import timezone

from memory.core.caller import Caller
from memory.core.vocabulary import Status
from memory.history import timeline
from memory.history.commits import current_version, own_device
from memory.history.hashing import RevisionRecord
from memory.index import damage, vectors
from memory.jobs import priority
from memory.jobs.tasks import Progress
from memory.models import Commit, IndexState, Memory, Revision, Strand
from strands import files, identity, thinning
from strands.dna import envelope, snapshot, strand_file
from strands.dna.manifest import MAX_PARENTS, Ancestor, Counts, Manifest
from strands.embeddings import space_label, text_hash
from strands.loading import Histories
from strands.models import Parent
from strands.selection import outgoing, outgoing_scopes, scopes_named, settle


@dataclass(frozen=True)
class Contents:
    """Says what an export holds. History only grows, so a version is a steady view of it, and writers need not wait."""

    version: int
    memories: list[str]
    scopes: Collection[str] | None = None  # None is all.
    is_whole: bool = False
    has_history: bool = True


def export(
    *,
    caller: Caller,
    path: Path,
    scopes: Sequence[str] = (),
    passphrase: str = "",
    recipients: Sequence[str] = (),
    history: bool = True,
    report_progress: Progress = lambda _: None,
) -> Manifest:
    version = current_version()
    memories = timeline.touched(after=0, through=version)
    uids = scopes_named(caller, scopes) if scopes else None
    contents = Contents(version, memories, uids, is_whole=history and not scopes, has_history=history)
    return write(path, contents, passphrase=passphrase, recipients=recipients, report_progress=report_progress)


def write(
    path: Path,
    contents: Contents,
    *,
    passphrase: str = "",
    recipients: Sequence[str] = (),
    address: str = "",
    report_progress: Progress = lambda _: None,
) -> Manifest:
    key, encryption = envelope.new_key(passphrase, recipients)
    if settle(contents.memories, contents.scopes, has_history=contents.has_history):
        contents = replace(contents, version=current_version())
    strand, space = Strand.get(), IndexState.get().space
    parents = Parent.objects.order_by("device").values(*Ancestor.model_fields) if contents.is_whole else []
    with files.scratch() as database, files.written(path) as target:
        with closing(snapshot.Writer(database, envelope.subkey(key, envelope.SNAPSHOT))) as writer:
            counts = _fill(writer, contents, space, report_progress)
        return strand_file.write(
            target,
            database,
            key,
            identity.signing_key(),
            schema_version=writer.schema_version,
            kind="whole" if contents.is_whole else "partial",
            strand_id=strand.uid,
            device=own_device(),
            version=contents.version,
            history_head=Commit.objects.filter(version=contents.version).values_list("hash", flat=True).first() or "",
            parents=[Ancestor(**parent) for parent in parents[:MAX_PARENTS]],
            created_at=timezone.now(),
            embedding_space=space_label(space),
            counts=counts,
            encryption=encryption,
            address=address,
        )


def _fill(writer: snapshot.Writer, contents: Contents, space: str, report_progress: Progress) -> Counts:
    everywhere = timeline.touched(after=0, through=contents.version, scopes=True)
    uids = [uid for uid in everywhere if contents.scopes is None or uid in contents.scopes]
    for _, rows in _histories(uids, contents, outgoing_scopes):
        writer.add(rows)
    active = 0
    for number, ids in enumerate(timeline.batches(contents.memories)):
        priority.yield_to_callers()
        report_progress(0.9 * number * timeline.BATCH / len(contents.memories))
        current = _current(ids, contents, space)
        for memory_id, rows in _histories(ids, contents, outgoing):
            is_active, embedding = current.get(memory_id, (False, None))
            if is_active:
                active += 1
            writer.add(rows, embedding if is_active or contents.has_history else None)
    if contents.is_whole:
        log = Commit.objects.filter(version__lte=contents.version).order_by("version")
        writer.add_versions(log.values_list("version", "at", "actor", "action").iterator())
    return Counts(memories=active, scopes=len(uids), revisions=writer.revisions)


def _histories(
    subjects: list[str], contents: Contents, cut: Callable[[Histories, Collection[str]], Histories]
) -> Iterator[tuple[str, list[snapshot.Row]]]:
    histories, places = defaultdict(list), {}
    stored = Revision.objects.filter(subject__in=subjects).values_list("commit_id", "row", *timeline.RECORD_FIELDS)
    for version, row, *values in stored:
        if version <= contents.version:
            revision = RevisionRecord(*values)
            histories[revision.subject].append(revision)
            places[revision.id] = (version, row) if contents.is_whole else (0, 0)
    leaving = histories if contents.scopes is None else cut(histories, contents.scopes)
    for subject in subjects:
        if not (shown := leaving.get(subject)):
            continue
        if not contents.has_history and shown[0].kind != Revision.Kind.SCOPE:
            shown = thinning.present_only(shown)
        rows = [snapshot.Row.of(revision, *places[revision.id]) for revision in shown]
        if snapshot.is_too_long(rows) and shown[0].kind != Revision.Kind.SCOPE:
            rows = [snapshot.Row.of(revision, *places[revision.id]) for revision in thinning.without_link_steps(shown)]
        yield subject, rows


def _current(ids: list[str], contents: Contents, space: str) -> dict[str, tuple[bool, snapshot.Embedding | None]]:
    """Return, for each memory now in the chosen scopes, whether it is active and its vectors."""
    memories = Memory.objects.filter(id__in=ids).values_list("id", "row", "content", "type", "status", "scope__uid")
    shown = [values for values in memories if contents.scopes is None or values[-1] in contents.scopes]
    loaded = {}
    with damage.watching(damage.Part.VECTORS):
        loaded = vectors.load(values[1] for values in shown)
    # Vectors read after a later change could be of other text, or of another model.
    later = set(timeline.touched(after=contents.version, through=current_version()))
    is_same_space = IndexState.get().space == space
    found = {}
    for memory_id, row, content, kind, status, _ in shown:
        lines = loaded.get(row) if is_same_space and memory_id not in later else None
        packed = (
            None if lines is None else snapshot.Embedding(text_hash(content, kind), lines.shape[1], lines.tobytes())
        )
        found[memory_id] = status == Status.ACTIVE, packed
    return found
