"""Passes on what other members did, as the signals that this daemon sends for its own changes."""

from django.db.models import QuerySet

from memory.core import identity, runtime, signals
from memory.db.transactions import writing_locally
from memory.history import timeline
from memory.history.commits import current_version
from memory.models import Commit, Membership, Revision, Scope
from memory.services import purge, reply_log


def announce() -> None:
    if latest := Commit.objects.last():
        signals.committed.send_robust(Commit, version=latest.version, action=latest.action, actor=latest.actor)


def follow() -> None:
    """Bring this home's own files in line with the versions that it has not seen, however long it was away."""
    seen, version = Membership.objects.get().seen_version, current_version()
    if version == seen:
        return
    if seen is not None and seen < version:  # An import or a restored dump can set the count back.
        _follow_renames(seen, version)
        _follow_purges(seen, version)
    with writing_locally():
        Membership.objects.update(seen_version=version)


def _follow_renames(seen: int, version: int) -> None:
    """Announce the scopes that other members renamed.

    They go in order, since one scope may take the name that another gave up. This home's own are already followed.
    """
    changes = _between(seen, version).filter(kind=Revision.Kind.SCOPE).exclude(commit__member=identity.own().device)
    for changed_in, uid in dict.fromkeys(changes.order_by("row").values_list("commit_id", "subject")):
        before, after = (timeline.scopes_at([uid], at).get(uid) for at in (changed_in - 1, changed_in))
        if before and after and before.name != after.name:
            signals.scope_renamed.send_robust(Scope, old=before.name, new=after.name)


def _follow_purges(seen: int, version: int) -> None:
    """Erase this home's copies of what was purged, also by this home if an outage or a restart cut that short."""
    purged = set(_between(seen, version).filter(kind=Revision.Kind.TOMBSTONE).values_list("subject", flat=True))
    erased = runtime.get(purge.AlreadyErased)
    if left := purged - erased:
        reply_log.erase_what_may_quote()
        purge.erase_own_copies(sorted(left))
    erased -= purged


def _between(seen: int, version: int) -> QuerySet[Revision]:
    return Revision.objects.filter(commit_id__gt=seen, commit_id__lte=version)
