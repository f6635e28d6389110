"""Undoes changes by writing earlier states as a new version, which syncs, can be undone and never revives a purge."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial

from memory.core import identity
from memory.core.caller import Caller
from memory.core.errors import Conflict, Forbidden, InvalidInput, NotFound
from memory.core.vocabulary import Status
from memory.db import members
from memory.db.backend import backend
from memory.db.bulk import among
from memory.history import scopes, timeline
from memory.history.commits import Change, commit, current_version
from memory.history.diff import Diff, DiffBuilder
from memory.history.own_changes import OwnChanges, retired_by
from memory.history.projection import survivors
from memory.history.state import MemoryState, ScopeState
from memory.jobs.tasks import Progress
from memory.models import Commit, Revision, Scope

Step = tuple[MemoryState, MemoryState]  # As it is, and as it is to be.


@dataclass(frozen=True)
class RolledBack:
    version: int | None  # None for a preview, and if nothing had to change.
    diff: Diff
    kept: int = 0  # In a team strand: the member's new memories that stay, since others have built on them.


def undo(*, caller: Caller, version: int) -> int:
    """Revert one version and return the new one. Refuse if a later change built on it."""
    with commit(actor=caller.agent, action="undo") as change:
        if not 0 < version <= current_version():
            raise NotFound(f"There is no version {version}.", "`helix log` lists the versions.")
        _require_own(version)
        _go_back(change, DiffBuilder(limit=0), version - 1, version, lambda _: None)
        if change.revision_ids:
            return change.version
    if Revision.objects.filter(commit_id=version, kind=Revision.Kind.TOMBSTONE).exists():
        raise InvalidInput(
            f"Version {version} is a purge, which is final.", "If you still have the text, save it again."
        )
    raise Conflict(f"Version {version} left nothing that can be undone.", "`helix diff` shows what it changed.")


def rollback(
    *, caller: Caller, version: int, dry_run: bool = False, report_progress: Progress = lambda _: None
) -> RolledBack:
    """Return every memory to its state at `version`, and forget newer ones.

    In a team, only this member's changes are reverted.
    """
    timeline.require_version(version)
    builder = DiffBuilder()
    with nullcontext() if dry_run else commit(actor=caller.agent, action="rollback") as change:
        kept = 0
        if backend.is_team:
            kept = _take_back_own(change, builder, version, report_progress)
        else:
            _go_back(change, builder, version, current_version(), report_progress)
        return RolledBack(change.version if change and change.revision_ids else None, builder.finish(), kept)


def forgotten_by_going_back(states: Iterable[MemoryState]) -> set[str]:
    """Return those of these memories that are forgotten only because their arrival was undone or rolled back."""
    forgotten = [state.id for state in states if state.status == Status.FORGOTTEN]
    if not forgotten:
        return set()
    revisions = Revision.objects.filter(subject__in=among(forgotten)).order_by("row")
    actions = defaultdict(list)
    for subject, action in revisions.values_list("subject", "commit__action"):
        actions[subject].append(action)
    return {
        subject for subject, taken in actions.items() if taken[-1] in ("undo", "rollback") and "forget" not in taken
    }


def _require_own(version: int) -> None:
    if (member := Commit.objects.get(version=version).member) != identity.own().device:
        raise Forbidden(
            f"Version {version} is {members.identity_of(member).name}'s change. Nothing was undone.",
            "Ask them to undo it, or edit the memory directly.",
        )


def _take_back_own(change: Change | None, builder: DiffBuilder, target: int, report: Progress) -> int:
    own = OwnChanges(identity.own().device, target)
    uids, shared_uids = own.subjects(scopes=True)
    _revert_scopes(change, builder, [uid for uid in uids if uid not in shared_uids], target, current_version())
    subjects, shared = own.subjects()
    kept = own.built_on(shared)
    retired = retired_by(kept)
    _revert_memories(
        change, builder, [each for each in subjects if each not in kept], partial(own.steps, retired=retired), report
    )
    return len(kept)


def _go_back(change: Change | None, builder: DiffBuilder, target: int, through: int, report: Progress) -> None:
    """Revert what the versions after `target`, up to `through`, did."""
    _revert_scopes(change, builder, timeline.touched(after=target, through=through, scopes=True), target, through)
    steps_of = partial(_memory_steps, target=target, through=through)
    _revert_memories(change, builder, timeline.touched(after=target, through=through), steps_of, report)


def _revert_scopes(change: Change | None, builder: DiffBuilder, uids: list[str], target: int, through: int) -> None:
    reverted = list(_scope_steps(uids, target, through))
    for now, then in reverted:
        builder.add_scope(now, then)
    if change and reverted:
        for _, then in reverted:
            change.log_scope(then)
        scopes.reproject([], renamed=[then.uid for _, then in reverted])


def _revert_memories(
    change: Change | None,
    builder: DiffBuilder,
    subjects: list[str],
    steps_of: Callable[[list[str]], Iterator[Step]],
    report: Progress,
) -> None:
    for number, ids in enumerate(timeline.batches(subjects)):
        report(number * timeline.BATCH / len(subjects))
        steps = list(steps_of(ids))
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
        then = then or replace(now, status=Status.FORGOTTEN)
        if then != now:
            yield now, then


def _scope_steps(uids: list[str], target: int, through: int) -> Iterator[tuple[ScopeState, ScopeState]]:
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
