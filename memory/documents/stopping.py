"""Stops following a file, and takes that back. The choice is this machine's, and holds in all of its checkouts."""

from dataclasses import replace

from memory.core import runtime
from memory.core.caller import Caller
from memory.core.vocabulary import Status
from memory.db.backend import backend
from memory.db.transactions import writing_locally
from memory.documents import scanning
from memory.documents.places import Place, ids_in, is_within
from memory.history import timeline
from memory.history.commits import Change, commit
from memory.history.projection import states_of
from memory.history.references import reference_of
from memory.ids import new_id
from memory.models import FollowedPath, Scan

ACTION = "stop following"


def stop(caller: Caller, place: Place, target: str) -> int:
    """Leave a file out of every later scan. Return how many passages that archived."""
    with runtime.get(scanning.Scanning).lock, commit(actor=caller.agent, action=ACTION) as change:
        scans = list(Scan.objects.filter(scope_uid__in=place.scope_uids))
        held = ids_in(scans)
        own = [each for each in scans if place.is_same_project(each) or each.root == str(place.root)]
        for scan in own:
            scan.files = {path: file for path, file in scan.files.items() if not is_within(path, target)}

        def save() -> None:
            with writing_locally():
                for scan in own:
                    Scan.objects.filter(pk=scan.pk).update(files=scan.files, token=new_id())
                # A checkout that is gone has no marks of its own any more.
                marks = place.marks or next((scan.repository for scan in own), "")
                FollowedPath.objects.get_or_create(
                    scope_uid=place.scope.uid, repository=marks, root=str(place.root), target=target, is_stopped=True
                )

        backend.with_the_commit(save)
        return _archive(change, held - ids_in(scans))


def lift(place: Place, target: str) -> None:
    """Let scans read a file again, if it had been stopped."""
    if stops := [each.pk for each in place.stopped() if each.target == target]:
        with writing_locally():
            FollowedPath.objects.filter(pk__in=stops).delete()
            # Nothing on disk has changed, so the other checkouts get a stamp that calls for a new scan.
            for scan in filter(place.is_same_project, Scan.objects.filter(scope_uid__in=place.scope_uids)):
                Scan.objects.filter(pk=scan.pk).update(watched={scan.root: ""})


def _archive(change: Change, ids: set[str]) -> int:
    """Pinned and edited passages go too, and do not become notes, so that following again puts all back as it was."""
    archived = 0
    for batch in timeline.batches(sorted(ids)):
        passages = [each for each in states_of(batch).values() if each.status == Status.ACTIVE and reference_of(each)]
        change.put(*(replace(each, status=Status.ARCHIVED) for each in passages))
        archived += len(passages)
    return archived
