"""Going back, by writing earlier states as a new version. So it syncs, can be undone, and never revives a purge."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from memory.background.tasks import Progress
from memory.caller import Caller
from memory.errors import Conflict, InvalidInput, NotFound
from memory.history import scopes, timeline
from memory.history.commits import Change, commit, current_version
from memory.history.diff import Diff, DiffBuilder
from memory.history.projection import survivors
from memory.history.state import MemoryState, ScopeState
from memory.models import Revision, Scope
from memory.vocabulary import Status

Step = tuple[MemoryState, MemoryState]  # As it is, and as it is to be.


@dataclass(frozen=True)
class RolledBack:
    version: int | None  # None for a preview, and if nothing had to change.
    diff: Diff


def undo(*, caller: Caller, version: int) -> int:
    """Takes back one version, and returns the new one. Refuses if a later change built on it."""
    with commit(actor=caller.agent, action="undo") as change:
        if not 0 < version <= current_version():
            raise NotFound(f"There is no version {version}.", "`helix log` lists the versions.")
        _go_back(change, DiffBuilder(limit=0), version - 1, version, lambda _: None)
        if change.revision_ids:
            return change.version
    if Revision.objects.filter(commit_id=version, kind=Revision.Kind.TOMBSTONE).exists():
        raise InvalidInput(f"Version {version} is a purge, which is final.")
    raise Conflict(f"Version {version} left nothing that can be undone.", "`helix diff` shows what it changed.")


def rollback(
    *, caller: Caller, version: int, dry_run: bool = False, report_progress: Progress = lambda _: None
) -> RolledBack:
    """Makes every memory as it was at `version`. Those added since are forgotten."""
    timeline.require_version(version)
    builder = DiffBuilder()
    if dry_run:
        _go_back(None, builder, version, current_version(), report_progress)
        return RolledBack(None, builder.finish())
    with commit(actor=caller.agent, action="rollback") as change:
        _go_back(change, builder, version, current_version(), report_progress)
        return RolledBack(change.version if change.revision_ids else None, builder.finish())


def _go_back(change: Change | None, builder: DiffBuilder, target: int, through: int, report: Progress) -> None:
    """Reverts what the versions after `target`, up to `through`, did."""
    reverted = list(_scope_steps(target, through))
    for now, then in reverted:
        builder.add_scope(now, then)
    if change and reverted:
        for _, then in reverted:
            change.log_scope(then)
        scopes.reproject([], renamed=[then.uid for _, then in reverted])
    subjects = timeline.touched(after=target, through=through)
    for number, ids in enumerate(timeline.batches(subjects)):
        report(number * timeline.BATCH / len(subjects))
        steps = list(_memory_steps(ids, target, through))
        for step in steps:
            builder.add(*step)
        if change:
            change.put(*(then for _, then in steps))


def _memory_steps(ids: list[str], target: int, through: int) -> Iterator[Step]:
    earlier, present = timeline.lineages(ids, at=target), timeline.lineages(ids)
    left = timeline.lineages(ids, at=through) if through < current_version() else present
    for memory_id in ids:
        now, then, was_left = present[memory_id].memory, earlier[memory_id].memory, left[memory_id].memory
        if now is None or then == was_left:
            continue
        # Compared by content, so that undoing several versions from the newest back works.
        if now != was_left:
            raise _changed_since(memory_id, through)
        if (then := then or replace(now, status=Status.FORGOTTEN)) != now:
            yield now, then


def _scope_steps(target: int, through: int) -> Iterator[tuple[ScopeState, ScopeState]]:
    uids = timeline.touched(after=target, through=through, scopes=True)
    left, present, kept = timeline.scopes_at(uids, through), timeline.scopes_at(uids), survivors()
    for uid, then in timeline.scopes_at(uids, target).items():
        namesake = Scope.objects.filter(name=then.name).exclude(uid=uid).values_list("uid", flat=True).first()
        # Two copies of one project that a merge joined stay joined.
        if then == left[uid] or namesake == kept[uid]:
            continue
        if present[uid] != left[uid]:
            raise _changed_since(present[uid].name, through)
        if namesake and namesake not in uids and through < current_version():
            raise Conflict(f"Another scope is now called {then.name}. Nothing was undone.", "Rename that one first.")
        yield present[uid], then


def _changed_since(subject: str, version: int) -> Conflict:
    return Conflict(
        f"{subject} has changed since version {version}. Nothing was undone.",
        "Undo the later change first, or edit it directly.",
    )
