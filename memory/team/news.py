"""Passes on what other members did, as the signals that this daemon sends for its own changes."""

from memory import signals
from memory.database import writing_locally
from memory.history import timeline
from memory.history.commits import current_version
from memory.models import Commit, Membership, Revision, Scope
from memory.services import purge
from memory.team import identity


def announce() -> None:
    if latest := Commit.objects.last():
        signals.committed.send_robust(Commit, version=latest.version, action=latest.action, actor=latest.actor)


def follow() -> None:
    """Brings this home's own files in line with the versions that it has not seen, however long it was away."""
    seen, version = Membership.objects.get().seen_version, current_version()
    if version == seen:
        return
    if seen is not None and version > seen:
        _follow_renames(seen, version)
        _follow_purges(seen, version)
    with writing_locally():
        Membership.objects.update(seen_version=version)


def _follow_renames(seen: int, version: int) -> None:
    uids = timeline.touched(after=seen, through=version, scopes=True)
    names = dict(Scope.objects.filter(uid__in=uids).values_list("uid", "name"))
    for uid, earlier in timeline.scopes_at(uids, seen).items():
        if names.get(uid, earlier.name) != earlier.name:
            signals.scope_renamed.send_robust(Scope, old=earlier.name, new=names[uid])


def _follow_purges(seen: int, version: int) -> None:
    tombstones = Revision.objects.filter(commit_id__gt=seen, commit_id__lte=version, kind=Revision.Kind.TOMBSTONE)
    if ids := list(tombstones.exclude(commit__member=identity.own().device).values_list("subject", flat=True)):
        purge.erase_own_copies(ids)
