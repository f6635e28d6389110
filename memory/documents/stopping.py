"""Stops following a file, and takes that back. The choice is this machine's, and holds in all of its checkouts."""

from dataclasses import asdict, replace

from django.db.models import QuerySet

from memory.core import runtime
from memory.core.caller import Caller
from memory.core.vocabulary import Status
from memory.db.backend import backend
from memory.db.transactions import writing_locally
from memory.documents import following, overview, scanning
from memory.documents.places import Place, ids_in, is_within
from memory.history import timeline
from memory.history.commits import Change, commit
from memory.history.projection import states_of
from memory.history.references import reference_of
from memory.ids import new_id
from memory.importers import document_named
from memory.models import FollowedPath, Memory, Revision, Scan, Scope
from memory.recall.scans import ScannedFile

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
                if not place.repository and (place.root / target).is_file():  # There, only a listed file is read.
                    scan.files[target] = asdict(ScannedFile(document_named(target)))
                Scan.objects.filter(pk=scan.pk).update(watched={scan.root: ""}, files=scan.files, token=new_id())


def follow_again(memories: QuerySet[Memory]) -> None:
    """Lift the stop on each file whose passages an undo has brought back. The worker then reads it."""
    if not FollowedPath.objects.filter(is_stopped=True).exists():
        return
    once_stopped = Revision.objects.filter(commit__action=ACTION).values("subject")
    back = memories.filter(status=Status.ACTIVE, id__in=once_stopped)
    for scope in Scope.objects.filter(pk__in=back.values("scope_id")):
        paths = set(back.filter(scope=scope).values_list("path", flat=True))
        for place in [overview.place_of(scope, scan) for scan in overview.scans_of(scope) if scan.is_current]:
            for path in paths:
                lift(place, path)
        following.check_if_changed(scope, overview.scans_of(scope))


def _archive(change: Change, ids: set[str]) -> int:
    """Pinned and edited passages go too, and do not become notes, so that following again puts all back as it was."""
    archived = 0
    for batch in timeline.batches(sorted(ids)):
        passages = [each for each in states_of(batch).values() if each.status == Status.ACTIVE and reference_of(each)]
        change.put(*(replace(each, status=Status.ARCHIVED) for each in passages))
        archived += len(passages)
    return archived
