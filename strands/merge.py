"""Merges a file into the store, or previews the merge."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal

from memory.core.caller import Caller
from memory.core.errors import Conflict
from memory.history import timeline
from memory.history.commits import commit
from memory.history.diff import SHOWN, Diff, DiffBuilder
from memory.history.lineage import Lineage
from memory.history.previews import FingerprintedDiff, require_as_previewed
from memory.history.verify import MERGE
from memory.jobs.tasks import Progress
from memory.learning import consolidation
from memory.models import Memory, Revision
from memory.replication.merging import Merge
from memory.replication.union import ScopeUnion
from memory.services import purge
from strands import identity
from strands.loading import Histories, MergeOutcome, merge_histories, remember_author, scopes_in
from strands.opening import Opened, Source, opened

Purges = Literal["refuse", "apply", "skip"]


@dataclass(frozen=True)
class Preview:
    author: identity.Author
    merge: MergeOutcome  # What merging would do here.
    only_here: Diff  # What this store has, in the file's scopes, that the file lacks.
    fingerprint: str  # Passed as `previewed`, it refuses a merge that would change anything else.


@dataclass
class PurgeGuard:
    """Lets a file's tombstones erase only what the file is about, and only with consent, since a purge is final."""

    purges: Purges
    reach: Collection[str] | None  # Scope uids; None is all.
    spared: set[str] = field(default_factory=set)

    def __call__(self, histories: Histories) -> Histories:
        tombstoned = [subject for subject, history in histories.items() if Lineage(history).is_purged]
        for memory_id, scope in Memory.objects.filter(id__in=tombstoned).values_list("id", "scope__uid"):
            if self.purges == "skip" or (self.reach is not None and scope not in self.reach):
                self.spared.add(memory_id)
            elif self.purges == "refuse":
                raise Conflict(
                    "The file would purge memories in this store, which cannot be undone. Nothing was changed.",
                    "See which with `helix diff`, then accept the purges or skip them.",
                )
        return {subject: history for subject, history in histories.items() if subject not in self.spared}

    def notices(self) -> list[str]:
        return [f"Kept {len(self.spared):,} that the other side purged."] if self.spared else []


def preview(*, source: Source, limit: int = SHOWN, report_progress: Progress = lambda _: None) -> Preview:
    with opened(source, only_to_look=True) as strand:
        outcome, fingerprint = _dry_run(strand, limit, report_progress)
        only_here = _only_here(strand, _reach(strand, scopes_in(strand)))
        return Preview(identity.author(strand.manifest.author), outcome, only_here, fingerprint)


def merge(
    *,
    caller: Caller,
    source: Source,
    purges: Purges = "refuse",
    previewed: str = "",
    report_progress: Progress = lambda _: None,
) -> MergeOutcome:
    """Merge a file as one version, or change nothing."""
    with opened(source) as strand, commit(actor=caller.agent, action=MERGE) as change:
        if previewed:
            require_as_previewed(previewed, _dry_run(strand, 0, lambda _: report_progress(0))[1])
        had_memories, scopes = Memory.objects.exists(), scopes_in(strand)
        guard, merger = PurgeGuard(purges, _reach(strand, scopes)), Merge(change, scopes)
        outcome = merge_histories(strand, merger, vet=guard, report_progress=report_progress)
        if had_memories:
            consolidation.enqueue(merger.reworded)
        remember_author(strand)
    return replace(outcome, notices=guard.notices() + finish_purges(merger.purged))


def finish_purges(ids: list[str]) -> list[str]:
    """Erase the copies of purged memories after the commit, and return a notice for each that remains."""
    return [f"A copy remains: {place}" for place in purge.erase_copies(ids)] if ids else []


def _dry_run(strand: Opened, limit: int, report_progress: Progress) -> tuple[MergeOutcome, str]:
    """Return what a merge with its purges would do, and the fingerprint of that."""
    scopes = scopes_in(strand)
    guard = PurgeGuard("apply", _reach(strand, scopes))
    merger = Merge(None, scopes, limit=limit, builder_class=FingerprintedDiff)
    outcome = merge_histories(strand, merger, vet=guard, report_progress=report_progress)
    assert isinstance(merger.builder, FingerprintedDiff)
    return replace(outcome, notices=guard.notices()), f"{merger.builder.fingerprint}-{outcome.conflicts}"


def _reach(strand: Opened, scopes: ScopeUnion) -> set[str] | None:
    if strand.manifest.kind == "whole":
        return None
    kept = scopes.survivors()
    projects = {kept[history.subject] for history in strand.reader.scopes()}
    return {uid for uid in kept if kept[uid] in projects}


def _only_here(strand: Opened, reach: Collection[str] | None) -> Diff:
    theirs = {row.id for history in strand.reader.memories() for row in history.rows}
    ours = Revision.objects.filter(kind=Revision.Kind.MEMORY).values_list("id", "subject")
    ahead = dict.fromkeys(subject for revision_id, subject in ours.iterator() if revision_id not in theirs)
    builder = DiffBuilder()
    for ids in timeline.batches(ahead):
        for lineage in timeline.lineages(ids).values():
            if (state := lineage.memory) and (reach is None or state.scope in reach):
                builder.add(Lineage(each for each in lineage.revisions.values() if each.id in theirs).memory, state)
    return builder.finish()
