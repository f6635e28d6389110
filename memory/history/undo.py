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
from memory.history import imports, rulings, scopes, timeline
from memory.history.commits import Change, commit, current_version
from memory.history.diff import SHOWN, Diff, DiffBuilder, scope_names
from memory.history.own_changes import OwnChanges, retired_by
from memory.history.previews import FingerprintedDiff, require_as_previewed
from memory.history.projection import scope_state, survivors
from memory.history.state import MemoryState, ScopeState
from memory.jobs.tasks import Progress
from memory.models import Commit, Memory, Revision, Scope

Step = tuple[MemoryState, MemoryState]  # As it is, and as it is to be.


@dataclass(frozen=True)
class RolledBack:
    version: int | None  # None for a preview, and if nothing had to change.
    diff: Diff
    kept: int  # New memories that stay, since a teammate, or a change after the import, has built on them.
    fingerprint: str  # Of the whole diff. Passed as `previewed`, it lets exactly this happen and nothing else.


@dataclass(frozen=True)
class _Plan:
    scopes: list[ScopeState]  # As they are to be.
    subjects: list[str]
    steps_of: Callable[[list[str]], Iterator[Step]]
    kept: int = 0


def undo(*, caller: Caller, version: int) -> int:
    """Revert one version and return the new one. Refuse if a later change built on it."""
    with commit(actor=caller.agent, action="undo") as change:
        if not 0 < version <= current_version():
            raise NotFound(f"There is no version {version}.", "`helix log` lists the versions.")
        _require_own(version)
        _carry_out(_undoing(version), change, DiffBuilder(limit=0), lambda _: None)
        if change.revision_ids:
            return change.version
    if Revision.objects.filter(commit_id=version, kind=Revision.Kind.TOMBSTONE).exists():
        raise InvalidInput(
            f"Version {version} is a purge, which is final.", "If you still have the text, save it again."
        )
    raise Conflict(f"Version {version} left nothing that can be undone.", "`helix diff` shows what it changed.")


def rollback(
    *,
    caller: Caller,
    version: int,
    dry_run: bool = False,
    previewed: str = "",
    limit: int = SHOWN,
    report_progress: Progress = lambda _: None,
) -> RolledBack:
    """Return every memory to its state at `version`, and forget newer ones.

    In a team, only this member's changes are reverted.
    """
    timeline.require_version(version)
    with nullcontext() if dry_run else commit(actor=caller.agent, action="rollback") as change:
        if backend.is_team:
            own = Commit.objects.filter(version__gt=version, member=identity.own().device)
            plan = _taking_back(OwnChanges(own, after=version))
        else:
            plan = _going_back(version, current_version())
        return _as_previewed(plan, change, previewed, limit, report_progress)


def undo_import(
    *,
    caller: Caller,
    version: int,
    dry_run: bool = False,
    previewed: str = "",
    limit: int = SHOWN,
    report_progress: Progress = lambda _: None,
) -> RolledBack:
    """Revert the import that began with `version`, with Helix's rulings on it. What was done since stays."""
    with nullcontext() if dry_run else commit(actor=caller.agent, action="undo") as change:
        changes = imports.changes_of(version)
        _require_own(version)
        return _as_previewed(_taking_back(changes), change, previewed, limit, report_progress)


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


def _undoing(version: int) -> _Plan:
    """Plan to revert one version. A note, an edit, a move or a merge of scopes takes the rulings that it led to along.

    A merge moves too many memories for one later change to block it, so such changes stay.
    """
    action = Commit.objects.get(version=version).action
    following = rulings.caused_by(version) if action in ("note", "edit", "merge scopes") else []
    if following or action == "merge scopes":
        own = OwnChanges(Commit.objects.filter(version__in=[version, *following]), after=version - 1)
        if not own.subjects(scopes=True)[1]:
            plan = _taking_back(own)
            moving_back = partial(_moving_back, version, plan.steps_of)
            return replace(plan, steps_of=moving_back) if action == "merge scopes" else plan
    return _going_back(version - 1, version)


def _moving_back(merge: int, steps_of: Callable[[list[str]], Iterator[Step]], ids: list[str]) -> Iterator[Step]:
    """Yield the steps that undo a merge of scopes, so that even a memory that was reworded since goes back."""
    reverted = {then.id: then for _, then in steps_of(ids)}
    lineages = [timeline.lineages(ids, at=at) for at in (merge - 1, merge, None)]
    for memory_id in ids:
        before, merged, now = (each[memory_id].memory for each in lineages)
        if before and merged and now:
            then = replace(reverted.get(memory_id, now), scope=before.scope if now.scope == merged.scope else now.scope)
            if then != now:
                yield now, then


def _going_back(target: int, through: int) -> _Plan:
    """Plan to revert what the versions after `target`, up to `through`, did."""
    uids, subjects = (timeline.touched(after=target, through=through, scopes=each) for each in (True, False))
    steps_of = partial(_memory_steps, target=target, through=through)
    return _Plan(list(_scope_steps(uids, target, through)), subjects, steps_of)


def _taking_back(own: OwnChanges) -> _Plan:
    uids, shared_uids = own.subjects(scopes=True)
    reverted = _scope_steps([uid for uid in uids if uid not in shared_uids], own.after, current_version())
    subjects, shared = own.subjects()
    kept = own.built_on(shared)
    steps_of = partial(own.steps, retired=retired_by(kept))
    return _Plan(list(reverted), [each for each in subjects if each not in kept], steps_of, len(kept))


def _as_previewed(plan: _Plan, change: Change | None, previewed: str, limit: int, report: Progress) -> RolledBack:
    """Carry out a plan, or without a `change` only describe it. A refusal takes the whole transaction back."""
    planned = {scope.uid: scope for scope in plan.scopes}
    builder = FingerprintedDiff(scope_names(planned), names_before=scope_names(), limit=limit)
    present = {scope.uid: scope_state(scope) for scope in Scope.objects.all()}
    # As the table will hold them: a name that another scope has taken since comes back with a suffix.
    arranged = scopes.arranged(present | planned, renamed=planned)
    for uid in planned:
        builder.add_scope(present[uid], arranged[uid])
    # Found before the scopes change, while the table still says where these are.
    left = {name for uid, name in builder.names_before.items() if builder.names[uid] != name}
    followers = list(Memory.objects.filter(scope__name__in=left).order_by("row").values_list("id", flat=True))
    reverted = _carry_out(plan, change, builder, report)
    for ids in timeline.batches(each for each in followers if each not in reverted):
        for lineage in timeline.lineages(ids).values():
            builder.add(lineage.memory, lineage.memory)
    require_as_previewed(previewed, builder.fingerprint)
    version = change.version if change and change.revision_ids else None
    return RolledBack(version, builder.finish(), plan.kept, builder.fingerprint)


def _carry_out(plan: _Plan, change: Change | None, builder: DiffBuilder, report: Progress) -> set[str]:
    """Return the ids of the memories that were reverted."""
    if change and plan.scopes:
        for scope in plan.scopes:
            change.log_scope(scope)
        scopes.reproject([], renamed=[scope.uid for scope in plan.scopes])
    reverted = set()
    for number, ids in enumerate(timeline.batches(plan.subjects)):
        report(number * timeline.BATCH / len(plan.subjects))
        steps = list(plan.steps_of(ids))
        for now, then in steps:
            builder.add(now, then)
            reverted.add(now.id)
        if change:
            change.put(*(then for _, then in steps))
    return reverted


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


def _scope_steps(uids: list[str], target: int, through: int) -> Iterator[ScopeState]:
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
        yield then


def _changed_since(subject: str, version: int) -> Conflict:
    return Conflict(
        f"{subject} has changed since version {version}. Nothing was undone.",
        "Undo the later change first, or edit it directly.",
    )
