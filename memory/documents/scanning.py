"""Reads what has changed in one folder's followed files, and brings the scope's references in line."""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from itertools import islice

from django.utils import timezone

from memory.core import runtime
from memory.core.caller import HELIX, Caller
from memory.core.stamps import checksum_of, stamp_of
from memory.core.storable import storable
from memory.db.backend import backend
from memory.db.transactions import writing_locally
from memory.documents import adoption, revising
from memory.documents.finding import Listing, list_documents
from memory.documents.matching import Matcher
from memory.documents.passages import FoundFile, Passage, Reader
from memory.documents.places import Place, ids_in, is_within
from memory.history.commits import commit, current_version
from memory.ids import new_id
from memory.importers import Role, Skipped, Source
from memory.importers.detection import Part
from memory.jobs import priority
from memory.models import Scan
from memory.recall.scans import ScannedFile, files_of

FOLLOW, INGEST = "follow files", "ingest"
BATCH = 500  # Each is one transaction, so that other writers get turns.


class Scanning:
    def __init__(self) -> None:
        self.lock = threading.Lock()  # An import and the worker must not both work from one earlier scan.


@dataclass
class Request:
    """An import that the user asked for, as opposed to the worker's own check."""

    caller: Caller
    source: Source
    on_passage: Callable[[Passage, bool], None]  # With whether it is new.
    on_skip: Callable[[Skipped], None]
    on_batch: Callable[[], None]
    dry_run: bool = False
    as_is: bool = False
    target: str = ""

    @cached_property
    def paths(self) -> set[str]:
        return {part.file.name for part in self.source.found if isinstance(part, Part)}


def scan(place: Place, request: Request | None = None, *, read_all: bool = False) -> dict[str, str]:
    """Return the texts of the passages that were archived, by id."""
    with runtime.get(Scanning).lock:
        return _Scanner(place, request, read_all).run()


def store_once(place: Place, request: Request, files: Sequence[FoundFile]) -> None:
    """Store or preview the passages of files without following them, as for an archive."""
    scanner = _Scanner(place, request, read_all=True)
    scanner.store(files, gone={})
    if not request.dry_run:
        with commit(actor=request.caller.agent, action=INGEST) as change:
            scanner.reviser.link(change, scanner.links())


@dataclass
class _Scanner:
    place: Place
    request: Request | None
    read_all: bool
    files: dict[str, ScannedFile] = field(default_factory=dict)  # The new scan.
    earlier_names: set[str] = field(default_factory=set)
    ids_by_key: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        place, request = self.place, self.request
        scans = list(Scan.objects.filter(scope_uid__in=place.scope_uids).order_by("-is_current", "-seen_at"))
        self.own = [each for each in scans if place.is_own(each)]
        self.obsolete = [each for each in scans if place.is_obsolete(each)]
        self.others = [each for each in scans if each not in self.own and each not in self.obsolete]
        # A new branch or worktree starts from its nearest sibling, which tells a renamed file from a new one.
        siblings = sorted(filter(place.is_same_project, scans), key=lambda each: each.root != str(place.root))
        self.earlier = files_of(nearest) if (nearest := next(iter([*self.own, *siblings]), None)) else {}
        self.caller = request.caller if request else Caller(HELIX)
        self.action = INGEST if request else FOLLOW
        self.reader = Reader(
            request.on_skip if request else lambda _: None, counts_secrets=bool(request and not request.dry_run)
        )
        self.reviser = revising.Reviser(
            self.caller,
            place.scope,
            in_checkout=place.repository is not None,
            is_asked=request is not None,
            is_trunk=place.is_trunk,
            held_elsewhere=ids_in(self.others),
            as_is=bool(request and request.as_is),
        )

    def run(self) -> dict[str, str]:
        opened = {self.request.target: self.request.source} if self.request else {}
        listing = list_documents(self.place, self.place.followed(), opened)
        missing = {path: file for path, file in self.earlier.items() if path not in listing.files}
        kept = {path: file for path, file in missing.items() if self._keeps_missing(path, listing)}
        gone = {path: file for path, file in missing.items() if path not in kept}
        self.files |= kept
        self.store(self._changed(listing, gone), gone)
        for path, reason in self.reader.unreadable.items():  # Such as a manifest in the middle of a merge.
            listing.skipped[path] = storable(reason)
            self.files[path].passages |= self.earlier[path].passages if path in self.earlier else {}
        for path, reason in self.reader.left_out.items():
            self.files[path].left_out = storable(reason)

        with commit(actor=self.caller.agent, action=self.action) as change:
            self.reviser.link(change, self.links())
            held = {each for file in self.files.values() for each in file.passages.values()}
            dropped = ids_in(self.own) - held
            behind = [each for each in self.others if self.place.follows_trunk(each) and _strike(each, dropped)]
            unclaimed = set[str]()
            if self.request or self.read_all or not self.own:
                asked = self._asked_target()
                unclaimed = adoption.unclaimed(change, self.place, listing, held, names=self.earlier_names, asked=asked)
            unheld = (dropped | ids_in(self.obsolete) | unclaimed) - held - ids_in(self.others)
            archived = revising.retire(change, sorted(unheld))
            version = change.version if change.revision_ids else current_version()
            backend.with_the_commit(partial(self._save, listing, behind, version))
        return archived

    def store(self, files: Sequence[FoundFile], gone: Mapping[str, ScannedFile]) -> None:
        if not files:
            return
        scans = [self.earlier, *map(files_of, [*self.others, *self.obsolete])]
        matcher = Matcher(self.place.scope, scans=scans, reading=[file.path for file in files], gone=gone)
        reread = {file.path: self.earlier[file.path] for file in files if file.path in self.earlier}
        passages = iter(matcher.expect(self.reader.passages(files), {**reread, **gone}))
        while batch := list(islice(passages, BATCH)):
            priority.yield_to_callers()
            for passage, memory_id, is_new in zip(batch, *self._store_batch(batch, matcher), strict=True):
                if file := self.files.get(passage.file.path):
                    file.passages[passage.digest] = memory_id
                self.ids_by_key.setdefault(passage.fact.key, memory_id)
                if self.request and self._is_requested(passage.file.path):
                    self.request.on_passage(passage, is_new)
            if self.request:
                self.request.on_batch()
        self.earlier_names = matcher.earlier_names

    def links(self) -> Iterable[tuple[str, str, str]]:
        ids = self.ids_by_key
        return [(ids[link.from_key], link.relation, ids[link.to_key]) for link in self.reader.links]

    def _store_batch(self, batch: list[Passage], matcher: Matcher) -> tuple[list[str], list[bool]]:
        if self.request and self.request.dry_run:
            ids = matcher.ids_for(batch)
            return ids, self.reviser.store(None, batch, ids, timezone.now())
        with commit(actor=self.caller.agent, action=self.action) as change:
            ids = matcher.ids_for(batch)
            return ids, self.reviser.store(change, batch, ids, change.at)

    def _changed(self, listing: Listing, gone: Mapping[str, ScannedFile]) -> list[FoundFile]:
        """Enter every listed file in the new scan, and return those that must be read."""
        found, changed = self._wanted(listing), set()
        for file in found:
            assert file.part.document
            earlier, on_disk = self.earlier.get(file.path), self.place.root / file.path
            stamp = stamp_of(on_disk)  # Before the file is read, so that a change meanwhile is noticed next time.
            checksum = earlier.checksum if earlier and earlier.checksum and earlier.stamp == stamp else ""
            now = self.files[file.path] = ScannedFile(file.part.document, stamp, checksum or checksum_of(on_disk))
            if earlier and self.own and not self.read_all and not self._is_requested(file.path) and _same(earlier, now):
                now.passages, now.left_out = dict(earlier.passages), earlier.left_out
            else:
                changed.add(file.path)
        # Decision records supersede one another, so they are read together.
        decisions = {file.path for file in found if file.is_decision}
        if decisions & changed or any(file.document.role == Role.DECISION for file in gone.values()):
            changed |= decisions
        for path in changed:
            self.files[path].passages, self.files[path].left_out = {}, ""
        return [file for file in found if file.path in changed]

    def _wanted(self, listing: Listing) -> list[FoundFile]:
        """Outside git, a file that turns up in a folder is read only when the user asks."""
        return [
            file
            for path, file in listing.files.items()
            if self.place.repository or path in self.earlier or self._is_requested(path)
        ]

    def _keeps_missing(self, path: str, listing: Listing) -> bool:
        """Outside git, people delete a file once it is imported, so only importing its folder again drops it."""
        target = self._asked_target()
        is_asked = target is not None and is_within(path, target)
        return listing.is_unreadable(path) or not (self.place.repository or is_asked)

    def _is_requested(self, path: str) -> bool:
        return self.request is not None and path in self.request.paths

    def _asked_target(self) -> str | None:
        return self.request.target if self.request else None

    def _save(self, listing: Listing, behind: Collection[Scan], version: int) -> None:
        place, root = self.place, str(self.place.root)
        with writing_locally():
            Scan.objects.filter(pk__in=[each.pk for each in (*self.own, *self.obsolete)]).delete()
            for each in behind:
                Scan.objects.filter(pk=each.pk).update(files=each.files, token=new_id())
            Scan.objects.filter(scope_uid__in=place.scope_uids, root=root).update(is_current=False)
            Scan.objects.create(
                scope_uid=place.scope.uid,
                repository=place.marks,
                root=root,
                branch=place.branch,
                is_trunk=place.is_trunk,
                seen_at=timezone.now(),
                token=new_id(),
                version=version,
                files={path: asdict(file) for path, file in self.files.items()},
                watched=listing.watched,
                skipped=listing.skipped,
            )


def _same(earlier: ScannedFile, now: ScannedFile) -> bool:
    """Say whether reading the file again would give the same passages."""
    cut_alike = (earlier.document.role, earlier.document.applies_to) == (now.document.role, now.document.applies_to)
    # What a manifest says also depends on the lock files beside it.
    return now.document.role != Role.MANIFEST and cut_alike and earlier.checksum == now.checksum != ""


def _strike(scan: Scan, ids: Collection[str]) -> bool:
    """Take these passages out of a scan, and return whether it had any. Their files are read again when next seen."""
    had_any = False
    for file in scan.files.values():
        left = {digest: each for digest, each in file["passages"].items() if each not in ids}
        if len(left) < len(file["passages"]):
            file.update(passages=left, stamp="", checksum="")
            had_any = True
    return had_any
