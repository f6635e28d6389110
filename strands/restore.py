"""Imports a file into an empty store or into one that is to be replaced, and previews what a replacement costs."""

from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace

from memory.core.caller import Caller
from memory.core.errors import Conflict
from memory.db.backend import backend
from memory.db.transactions import writers_paused
from memory.history import timeline
from memory.history.commits import Change, commit, current_version
from memory.history.diff import SHOWN, Diff
from memory.history.previews import require_as_previewed, store_fingerprint
from memory.history.verify import IMPORT
from memory.jobs.tasks import Progress
from memory.models import Memory, Revision, Strand
from memory.replication import log_import, replacement
from memory.replication.merging import Merge
from memory.replication.replacement import Replacement
from memory.replication.union import Union, unite, unite_scopes
from strands import backups, live
from strands.backup_reader import reading
from strands.dna.snapshot import History
from strands.embeddings import VectorImporter
from strands.loading import (
    Histories,
    MergeOutcome,
    all_histories,
    merge_histories,
    outcome,
    prepared,
    records_of,
    remember_author,
    scopes_in,
)
from strands.models import Channel
from strands.opening import Opened, Source, opened
from strands.restore_edits import outlast_sync
from strands.sync import choices, runner


@dataclass(frozen=True)
class Imported(MergeOutcome):
    backup: backups.Backup | None  # Of the store that was replaced. Restoring it undoes the import.


def restore(
    *,
    caller: Caller,
    source: Source,
    replacing: bool = False,
    previewed: str = "",
    report_progress: Progress = lambda _: None,
) -> Imported:
    """Make the store hold what a file holds.

    The store keeps its own device id, keys, tokens, settings and sync channels, and what it purged stays purged.
    """
    with opened(source) as strand, runner.lock, writers_paused():
        _require_room(replacing)
        require_as_previewed(previewed, store_fingerprint())
        safeguard = backups.kept_if_successful("replace") if Memory.objects.exists() else nullcontext()
        with safeguard as backup, commit(actor=caller.agent, action=IMPORT) as change:
            _require_room(replacing)  # Another member of a team may have written since.
            tombstones = log_import.empty_store(change)

            def with_tombstones(histories: Histories) -> Histories:
                return {subject: [*history, *tombstones.pop(subject, [])] for subject, history in histories.items()}

            if strand.manifest.kind == "whole":
                done = _with_log(strand, change, with_tombstones, report_progress)
            else:
                merger = Merge(change, scopes_in(strand))
                done = merge_histories(strand, merger, vet=with_tombstones, report_progress=report_progress)
            change.append([tombstone for each in tombstones.values() for tombstone in each])
            backend.with_the_commit(lambda: Channel.objects.update(sent_through=None, seen=[], floors={}))
            remember_author(strand)
        choices.reinstate()
        if backup:
            outlast_sync(backup)
        notices = [f"The earlier store is kept as the backup {backup.name}."] if backup else []
        done = replace(done, version=current_version(), notices=notices)
        return Imported(**vars(done), backup=backups.described(backup) if backup else None)


def preview_file(*, source: Source, limit: int = SHOWN, report_progress: Progress = lambda _: None) -> Replacement:
    """Say what replacing the store with a file would change. It needs no trust."""
    with opened(source, only_to_look=True) as strand:
        memories = map(records_of, all_histories(strand, report_progress))
        return replacement.preview(records_of(strand.reader.scopes()), memories, limit=limit, syncs=_syncs())


def preview_backup(*, name: str, limit: int = SHOWN) -> Replacement:
    """Say what restoring a backup would change. A team's memories are in no backup, so there it changes none."""
    store = live.current()
    with reading(backups.verified(store.home, name, store.key)) as backup:
        if backend.is_team:
            return Replacement(Diff(0, {}, [], []), "", syncs=False)
        scopes = backup.histories(backup.subjects(Revision.Kind.SCOPE.value))
        memories = map(backup.histories, timeline.batches(backup.subjects(Revision.Kind.MEMORY.value)))
        return replacement.preview(scopes, memories, limit=limit, syncs=_syncs())


def _syncs() -> bool:
    return Channel.objects.exists()


def _require_room(replacing: bool) -> None:
    if backend.is_team and Memory.objects.exists():
        raise Conflict(
            "The team's strand already has memories, which no one member may replace. Nothing was changed.",
            "Use `helix merge` to combine the two, or import into a new, empty database.",
        )
    if Memory.objects.exists() and not replacing:
        raise Conflict(
            "This store already has memories. Nothing was changed.",
            "Use `helix merge` to combine the two, or `helix import --replace` to start over from the file.",
        )


def _with_log(
    strand: Opened, change: Change, vet: Callable[[Histories], Histories], report_progress: Progress
) -> MergeOutcome:
    """Import a whole strand with every version, so that `log` and `rollback` reach back to before the move."""
    log = log_import.ImportedLog(change, strand.manifest.version, strand.reader.last_position())

    def take(histories: Sequence[History], records: Histories, clean: Collection[str] = ()) -> list[Union]:
        unions = unite(records, clean)
        places = {row.id: (row.version, row.position) for history in histories for row in history.rows}
        log.add(unions, places)
        return unions

    scopes = strand.reader.scopes()
    merger = Merge(change, unite_scopes(take(scopes, records_of(scopes)), may_join=False), is_logged=True)
    vector_importer = VectorImporter(strand.reader, strand.manifest.embedding_space)
    for batch, records, screened in prepared(all_histories(strand, report_progress)):
        written = merger.take(take(batch, vet(records), screened.clean), screened.analyses)
        vector_importer.import_batch(written, {history.subject: history.number for history in batch})
    log.close(strand.reader.versions(), strand.manifest.history_head)
    merger.purge_duplicates()
    Strand.objects.update(uid=strand.manifest.strand_id)
    return outcome(merger, vector_importer)
