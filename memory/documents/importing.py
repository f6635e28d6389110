"""Imports the documents of a source that the user named, and follows them from then on."""

from dataclasses import replace
from pathlib import Path

from memory.core.storable import storable
from memory.documents import adoption, scanning, stopping
from memory.documents.passages import FoundFile
from memory.documents.places import Place, is_within
from memory.importers import Skipped
from memory.importers.detection import Part
from memory.models import Scope
from memory.scopes.repository import repository_at

_STOPPED = "a file that you stopped following; ingest it by name to follow it again"


def import_documents(scope: Scope, path: Path, request: scanning.Request) -> dict[str, str]:
    """Return the texts of the passages that are no longer in the files, by id."""
    source = request.source
    root = source.root.resolve() if source.root else None
    can_follow = root is not None and storable(str(root)) == str(root)
    repository = repository_at(str(root)) if can_follow and source.folder else None
    place = Place(scope, root or path, repository if repository and repository.top == root else None)
    if source.root and path.is_relative_to(source.root):
        request = replace(request, target="/".join(path.relative_to(source.root).parts))
    stops = [each.target for each in place.stopped() if each.target != request.target]
    parts = []
    for part in source.found:
        if isinstance(part, Part) and part.document:
            if any(is_within(part.file.name, each) for each in stops):
                request.on_skip(Skipped(_STOPPED, part.file.name, is_file=True))
            else:
                parts.append(part)
    if request.dry_run or not can_follow:
        scanning.store_once(place, request, [FoundFile(source, part, request.target) for part in parts])
        return {}
    stopping.lift(place, request.target)
    adoption.follow(place, request.target)
    return scanning.scan(place, request)
