"""Checks followed files after a recall, in the worker. While nothing has changed, that costs one `stat` a path."""

from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from memory.core import runtime, wakeup
from memory.core.caller import HELIX, Caller
from memory.core.stamps import stamp_of
from memory.core.vocabulary import Status
from memory.db.bulk import among
from memory.db.transactions import writing_locally
from memory.documents import adoption, scanning
from memory.documents.places import Place, ids_in
from memory.history.commits import current_version
from memory.history.verify import IMPORT, MERGE, SYNC
from memory.models import Commit, Memory, Scan, Scope
from memory.recall.references import DueChecks
from memory.scopes.repository import repository_at
from memory.scopes.resolve import scope_keys, view_for

SEEN_PRECISION = timedelta(days=1)
MAX_REMEMBERED = 200
# The versions in which references can come or go without a scan of this folder.
_FROM_ELSEWHERE = (IMPORT, MERGE, SYNC, scanning.FOLLOW, scanning.INGEST)


@dataclass
class Following:
    is_checking: bool = False
    # The last such version at which each checkout looked for references to take over.
    looked_at: dict[tuple[int, Path], int] = field(default_factory=dict)


def pending() -> int:
    """Return how many checks are due or running, and hurry them along, since someone is waiting."""
    due = len(runtime.get(DueChecks).places)
    if due:
        wakeup.wake_worker()
    return due + runtime.get(Following).is_checking


def check_if_changed(scope: Scope, scans: list[Scan]) -> None:
    """Ask for a check only when one would find something, for a reader that comes back every few seconds."""
    if any(scan.is_current and stamp_of(scan.root) and _has_changed(scan) for scan in scans):
        runtime.get(DueChecks).places.add((scope.pk, None))
        wakeup.wake_worker()


def step() -> bool:
    """Check the places that were read from. Return whether any had changed."""
    due, state = runtime.get(DueChecks).places, runtime.get(Following)
    # During an import the checks stay due, and the worker goes on embedding.
    if not due or runtime.get(scanning.Scanning).lock.locked():
        return False
    state.is_checking = True
    try:
        return sum(_check_scope(*due.pop()) for _ in range(len(due))) > 0
    finally:
        state.is_checking = False


def _check_scope(scope_pk: int, top: Path | None) -> bool:
    if (scope := Scope.objects.filter(pk=scope_pk).first()) is None:
        return False
    uids = [uid for uid, key in scope_keys().items() if key == scope_pk]
    current = Scan.objects.filter(scope_uid__in=uids, is_current=True)
    known = dict(current.values_list("root", "repository"))
    places = [Place(scope, Path(root), None) for root, mark in known.items() if not mark]
    # A reader outside any checkout, such as the dashboard, sees them all.
    for folder in [str(top)] if top else [root for root, mark in known.items() if mark]:
        repository = repository_at(folder)
        if repository and repository.has_storable_path and str(repository.top) == folder:
            places.append(Place(scope, repository.top, repository))
    return sum(map(_check, places)) > 0


def _check(place: Place) -> bool:
    latest = Commit.objects.filter(action__in=_FROM_ELSEWHERE).values_list("version", flat=True).last() or 0
    has_new_targets = _adopt(place, latest)
    if not place.followed():
        return False
    scans = Scan.objects.filter(scope_uid__in=place.scope_uids)
    own = scans.filter(root=str(place.root), branch=place.branch).first()
    is_out_of_step = own is not None and not latest <= own.version <= current_version() and _lacks_passages(own)
    if own is None or not own.is_current or has_new_targets or is_out_of_step or _has_changed(own):
        scanning.scan(place, read_all=has_new_targets or is_out_of_step)
        return True
    if own.version < latest or timezone.now() - own.seen_at > SEEN_PRECISION:
        with writing_locally():
            scans.filter(pk=own.pk).update(seen_at=timezone.now(), version=current_version())
    siblings = scans.exclude(pk=own.pk).defer("files", "watched", "skipped")
    if any(map(place.is_obsolete, siblings)):
        scanning.scan(place)
        return True
    return False


def _adopt(place: Place, latest: int) -> bool:
    looked_at, key = runtime.get(Following).looked_at, (place.scope.pk, place.root)
    if place.repository is None or looked_at.get(key, 0) == latest:
        return False
    if len(looked_at) >= MAX_REMEMBERED:
        looked_at.clear()
    looked_at[key] = latest
    is_own_scope = view_for(Caller(HELIX, str(place.root))).project == place.scope
    return is_own_scope and adoption.follow_what_is_stored(place)


def _has_changed(scan: Scan) -> bool:
    stamps = {f"{scan.root}/{path}": file["stamp"] for path, file in scan.files.items()}
    if scan.repository:
        stamps = scan.watched | stamps
    # Outside git a deleted file keeps its passages, so it calls for no scan.
    return any((now := stamp_of(path)) != stamp and (now or scan.repository) for path, stamp in stamps.items())


def _lacks_passages(scan: Scan) -> bool:
    """Say whether another machine has archived what these files still hold, or the store was replaced."""
    held = ids_in([scan])
    return Memory.objects.filter(id__in=among(held)).exclude(status=Status.ARCHIVED).count() < len(held)
