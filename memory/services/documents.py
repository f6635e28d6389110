"""Lets the user see the followed files and their passages, follow another, and stop following one."""

import os
from pathlib import Path

from memory.core.caller import Caller
from memory.core.errors import InvalidInput, NotFound
from memory.core.paths import chosen_path
from memory.core.vocabulary import Status
from memory.documents import following, overview, scanning, stopping
from memory.documents.overview import DocumentFolder
from memory.documents.places import Place
from memory.importers import Part, open_source
from memory.jobs.tasks import Progress
from memory.models import Memory, Scan, Scope
from memory.recall.rows import memories_with_ids
from memory.scopes.names import EVERY_SCOPE
from memory.scopes.resolve import View, view_for
from memory.services.ingest import ingest


def folders(*, caller: Caller, scope: str = "") -> list[DocumentFolder]:
    """Describe one scope's folders, or every scope's. As any recall does, this has the worker read what changed."""
    view = view_for(caller, scope or EVERY_SCOPE).without_global()
    found = []
    for each in sorted(filter(_is_listed, view.scopes.values()), key=lambda each: each.name):
        scans = overview.scans_of(each)
        found += overview.folders_of(each, scans)
        following.check_if_changed(each, scans)
    return found


def passages(*, caller: Caller, scope: str, root: str, path: str) -> list[Memory]:
    """Return a file's active passages in its own order. With no `root`, those that are stored under its path."""
    known = _scope(view_for(caller, scope))
    if not root:
        return list(known.memories.filter(status=Status.ACTIVE, path=path).exclude(path="").order_by("row"))
    return _active_passages(known, root, path)


def follow(*, caller: Caller, path: str, scope: str = "", report_progress: Progress = lambda _: None) -> int:
    """Follow a file or folder, also one that was stopped. Return how many passages it has now."""
    chosen = Path(os.path.normpath(chosen_path(path)))
    if resumed := _resume(view_for(caller, scope or EVERY_SCOPE).without_global(), chosen):
        return resumed
    if any(isinstance(each, Part) and not each.document for each in open_source(chosen).found):
        raise InvalidInput(
            f"{chosen.name} holds conversations or notes, which are imported and not followed. Nothing was changed.",
            "Give a document, a manifest, or a folder of them.",
        )
    report = ingest(caller=caller, path=chosen, scope=scope, report_progress=report_progress)
    return report.added + report.already_known


def stop_following(*, caller: Caller, scope: str, root: str, path: str) -> int:
    """Return how many passages were archived."""
    known = _scope(view_for(caller, scope))
    scan = _scan(known, root)
    place = overview.place_of(known, scan)
    if not path or path not in {*scan.files, *(each.target for each in (*place.followed(), *place.stopped()))}:
        raise NotFound("That file is not followed in this folder.", "List the documents again.")
    return stopping.stop(caller, place, path)


def _is_listed(scope: Scope) -> bool:
    """A deleted project is back once it holds a memory, such as a new passage of a file that it followed."""
    return scope.memories.filter(status=Status.ACTIVE).exists() if scope.is_deleted else not scope.is_merged


def _resume(view: View, path: Path) -> int:
    """Read a stopped file again as part of whatever brought it before, and return how many passages it has."""
    for scope in view.scopes.values():
        for scan in overview.scans_of(scope):
            if scan.is_current and path.is_relative_to(scan.root):
                place, target = overview.place_of(scope, scan), path.relative_to(scan.root).as_posix()
                if any(each.target == target for each in place.stopped()):
                    return _read_again(place, target)
    return 0


def _read_again(place: Place, target: str) -> int:
    open_source(place.root / target)  # It stays stopped if it is gone or cannot be read.
    stopping.lift(place, target)
    scanning.scan(place)
    return len(_active_passages(place.scope, str(place.root), target))


def _active_passages(scope: Scope, root: str, path: str) -> list[Memory]:
    ids = list(dict.fromkeys(_scan(scope, root).files.get(path, {}).get("passages", {}).values()))
    stored = memories_with_ids(ids)
    found = {each.id: each for each in stored if each.status == Status.ACTIVE and each.scope_id == scope.pk}
    return [found[each] for each in ids if each in found]


def _scope(view: View) -> Scope:
    if named := next((each for each in view.scopes.values() if each.name == view.name), None):
        return named
    raise NotFound("There is no scope of that name.", "List the documents again.")


def _scan(scope: Scope, root: str) -> Scan:
    if found := next((each for each in overview.scans_of(scope) if each.root == root and each.is_current), None):
        return found
    raise NotFound("That scope follows nothing in this folder.", "List the documents again.")
