"""Lists the documents that the followed paths of one folder hold now."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from memory.core.errors import InvalidInput, NotFound
from memory.core.git import tracked_paths
from memory.core.stamps import git_folder, stamp_of
from memory.core.storable import storable
from memory.documents.passages import FoundFile
from memory.documents.places import Place, is_within
from memory.importers import Skipped, Source, open_source
from memory.importers.source import Readers
from memory.models import FollowedPath


@dataclass
class Listing:
    files: dict[str, FoundFile] = field(default_factory=dict)
    watched: dict[str, str] = field(default_factory=dict)  # Stamps, by full path.
    skipped: dict[str, str] = field(default_factory=dict)  # Reasons, by name.
    unreadable: set[str] = field(default_factory=set)  # Files and targets whose passages stay as they were.

    def is_unreadable(self, path: str) -> bool:
        return any(is_within(path, each) for each in self.unreadable)


def list_documents(place: Place, followed: list[FollowedPath], opened: Mapping[str, Source]) -> Listing:
    """`opened` has the sources that the caller has at hand, by target."""
    listing, readers = Listing(), Readers()
    tracked: frozenset[str] = frozenset()
    if any(each.tracked_only for each in followed):
        index = git_folder(place.root) / "index"  # Adding a file to git changes nothing else.
        listing.watched[str(index)] = stamp_of(index)
        tracked = tracked_paths(place.root)
    for each in followed:
        path = place.root / each.target
        listing.watched[str(path)] = stamp_of(path)
        try:
            source = opened.get(each.target) or open_source(path, allow_empty=True, readers=readers)
        except NotFound:
            continue
        except InvalidInput as error:
            listing.skipped[each.target] = storable(error.message)
            listing.unreadable.add(each.target)
            continue
        if source.root and source.root.resolve() == place.root:
            _add(listing, source, each, tracked)
    listing.skipped = {path: reason for path, reason in listing.skipped.items() if path not in listing.files}
    for stop in place.stopped():
        listing.files = {path: file for path, file in listing.files.items() if not is_within(path, stop.target)}
    return listing


def _add(listing: Listing, source: Source, followed: FollowedPath, tracked: frozenset[str]) -> None:
    watched = [str(path) for path in source.watched if storable(str(path)) == str(path)]
    listing.watched |= {path: stamp_of(path, unless_changed_after=source.opened_at) for path in watched}
    for found in source.found:
        if isinstance(found, Skipped):
            listing.skipped[storable(found.where)] = storable(found.reason)
            if found.problem and found.is_file:
                listing.unreadable.add(found.where)
        elif found.document and (not followed.tracked_only or found.file.name in tracked):
            listing.files.setdefault(found.file.name, FoundFile(source, found, followed.target))
