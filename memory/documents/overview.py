"""Describes a scope's documents to the user: which files are followed, in what state, and which were left out."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from memory.core.stamps import checksum_of, stamp_of
from memory.core.vocabulary import Status
from memory.documents.places import Place, ids_in, is_within
from memory.importers import Document, Role, document_named
from memory.models import Scan, Scope
from memory.recall.scans import ScannedFile, files_of
from memory.scopes.repository import repository_at
from memory.scopes.resolve import scope_keys

State = Literal["current", "changed", "missing", "unreadable", "stopped", "other-branch", "elsewhere"]


@dataclass(frozen=True)
class DocumentFile:
    path: str
    state: State
    role: Role
    passages: int  # The active ones.
    loaded_by: list[str]  # The agents that read it by themselves, and so never get it unasked.
    reason: str  # Why it cannot be read, or gave no passage.


@dataclass(frozen=True)
class SkippedFile:
    path: str
    reason: str


@dataclass(frozen=True)
class DocumentFolder:
    scope: str
    root: str  # Empty for the files that no folder on this machine holds now.
    branch: str
    exists: bool
    files: list[DocumentFile]
    skipped: list[SkippedFile]


def scans_of(scope: Scope) -> list[Scan]:
    uids = [uid for uid, key in scope_keys().items() if key == scope.pk]
    return list(Scan.objects.filter(scope_uid__in=uids).order_by("-is_trunk", "root"))


def place_of(scope: Scope, scan: Scan) -> Place:
    repository = repository_at(scan.root) if scan.repository else None
    return Place(scope, Path(scan.root), repository if repository and str(repository.top) == scan.root else None)


def folders_of(scope: Scope, scans: list[Scan]) -> list[DocumentFolder]:
    current = [scan for scan in scans if scan.is_current]
    paths = dict(scope.memories.filter(status=Status.ACTIVE, path__gt="").values_list("id", "path"))
    # A file that was skipped in a plain folder may since be followed from its own.
    followed = {Path(scan.root, path) for scan in current for path in scan.files}
    folders = [_folder(place_of(scope, scan), scan, paths, followed) for scan in current]

    listed, on_a_branch = {file.path for folder in folders for file in folder.files}, ids_in(scans)
    others = defaultdict(list)
    for memory_id in paths.keys() - ids_in(current):
        if paths[memory_id] not in listed:
            others[paths[memory_id]].append(memory_id)
    files = [
        _file(path, "elsewhere" if on_a_branch.isdisjoint(ids) else "other-branch", document_named(path), len(ids))
        for path, ids in sorted(others.items())
    ]
    return [*folders, DocumentFolder(scope.name, "", "", False, files, [])] if files else folders


def _folder(place: Place, scan: Scan, active: Collection[str], followed: Collection[Path]) -> DocumentFolder:
    stopped = sorted({each.target for each in place.stopped()})
    files = [
        *_scanned(place, scan, active),
        *(_file(path, "stopped", document_named(path)) for path in stopped),
    ]
    named = {file.path for file in files}
    files += [
        _file(each.target, "missing", document_named(each.target))
        for each in place.followed()
        if each.target and each.target not in named and not stamp_of(place.root / each.target)
    ]
    skipped = [
        SkippedFile(path, reason)
        for path, reason in sorted(scan.skipped.items())
        if place.root / path not in followed and not any(is_within(path, each) for each in stopped)
    ]
    files.sort(key=lambda file: (file.path.count("/") > 0, file.path.casefold()))
    exists = bool(stamp_of(place.root))
    return DocumentFolder(place.scope.name, scan.root, scan.branch, exists, files, skipped)


def _scanned(place: Place, scan: Scan, active: Collection[str]) -> Iterator[DocumentFile]:
    for path, file in files_of(scan).items():
        state, problem = _state(place.root / path, file), scan.skipped.get(path, "")
        passages = sum(each in active for each in set(file.passages.values()))
        if problem and state != "missing":
            state = "unreadable"
        yield _file(path, state, file.document, passages, problem or file.left_out)


def _state(on_disk: Path, file: ScannedFile) -> State:
    if not (stamp := stamp_of(on_disk)):
        return "missing"
    return "current" if stamp == file.stamp or (file.checksum and checksum_of(on_disk) == file.checksum) else "changed"


def _file(path: str, state: State, document: Document, passages: int = 0, reason: str = "") -> DocumentFile:
    return DocumentFile(
        path, state, document.role, passages, sorted({each.client for each in document.loaders}), reason
    )
