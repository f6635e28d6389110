"""Finds the id that a passage already has, so that it keeps its pins and links."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count

from memory.core.fingerprints import fingerprint
from memory.core.vocabulary import Status
from memory.db.bulk import among
from memory.documents import curated
from memory.documents.passages import Passage
from memory.history import timeline
from memory.history.references import ATTRIBUTE, digest_of, is_document_import
from memory.ids import derived_id
from memory.models import Memory, Scope
from memory.recall.scans import ScannedFile

Files = Mapping[str, ScannedFile]


class Matcher:
    def __init__(self, scope: Scope, *, scans: Sequence[Files], reading: Collection[str], gone: Files) -> None:
        """`scans` come with this folder's own first. `gone` has the files that may have been renamed."""
        self._scope, self._scans = scope, scans
        self._renamed = {digest: each for file in gone.values() for digest, each in file.passages.items()}
        self._stored: dict[tuple[str, str], str] = {}
        self._unmarked: dict[tuple[str, str], str] = {}  # From the first release, which kept no digest.
        self.earlier_names: set[str] = set()  # What that release called the files whose passages were recognised.
        self._read_store({name for path in reading for name in endings(path)})
        self._displaced = curated.Displaced()
        loose = dict(curated.awaiting_review(scope).values_list("memory__id", "memory__content"))
        first_wordings = _first_wordings(list(loose))
        for memory_id, text in loose.items():
            digest = digest_of(first_wordings.get(memory_id, fingerprint(text)))
            self._displaced.add(memory_id, digest, text)

    def expect(self, passages: Iterable[Passage], before: Files) -> Iterable[Passage]:
        """Note which passages that the user acted on have left the files `before`. Only then are all read at once."""
        earlier = {(path, digest): each for path, file in before.items() for digest, each in file.passages.items()}
        if not (texts := curated.among_ids(self._scope, earlier.values())):
            return passages
        passages = list(passages)
        # A decision that is now superseded has another digest, but has not left its place.
        held = {(passage.file.path, passage.digest.rstrip("-")) for passage in passages}
        self._displaced.expect(each for each in passages if (each.file.path, each.digest) not in earlier)
        for (path, digest), each in earlier.items():
            if each in texts and (path, digest.rstrip("-")) not in held:
                self._displaced.add(each, digest, texts[each])
                self._renamed.pop(digest, None)
        return passages

    def ids_for(self, passages: Sequence[Passage]) -> list[str]:
        """Return an id for each. One that the store lacks is for a new memory, unless it was purged."""
        known = [self._known(passage) for passage in passages]
        ids = [each or self._derived(passage, 0) for each, passage in zip(known, passages, strict=True)]
        taken = set(Memory.objects.filter(id__in=among(set(ids) - set(known))).values_list("id", flat=True))
        ids = [self._free(passage) if each in taken else each for each, passage in zip(ids, passages, strict=True)]
        self._stored |= {(passage.file.path, passage.digest): each for each, passage in zip(ids, passages, strict=True)}
        return ids

    def _known(self, passage: Passage) -> str | None:
        path, digest = passage.file.path, passage.digest
        found = (
            self._in_scans(passage)
            or self._displaced.take(passage)
            or self._stored.get((path, digest))
            or self._from_first_release(path, digest)
            or self._renamed.pop(digest, None)
        )
        if found:
            self._stored[path, digest] = found  # A file may say the same thing twice.
        return found

    def _from_first_release(self, path: str, digest: str) -> str | None:
        for name in endings(path):
            if found := self._unmarked.pop((name, digest.rstrip("-")), None):
                self.earlier_names.add(name)
                return found
        return None

    def _in_scans(self, passage: Passage) -> str | None:
        files = (scan[passage.file.path] for scan in self._scans if passage.file.path in scan)
        return next((file.passages[passage.digest] for file in files if passage.digest in file.passages), None)

    def _derived(self, passage: Passage, attempt: int) -> str:
        """Two machines that import one file apart give its passages the same ids, so a sync does not double them."""
        return derived_id("reference", self._scope.uid, passage.file.path, passage.digest, str(attempt))

    def _free(self, passage: Passage) -> str:
        """Pass over ids whose memories have since become notes, or gone to another file or scope."""
        candidates = (self._derived(passage, attempt) for attempt in count(1))
        return next(each for each in candidates if not Memory.objects.filter(id=each).exists())

    def _read_store(self, paths: Collection[str]) -> None:
        references = self._scope.memories.filter(path__in=among(paths))
        columns = references.values_list("id", "path", "status", "attributes", "fingerprint")
        # Of two with one text, the active one comes last and so is the one kept.
        stored = sorted(columns, key=lambda values: values[2] == Status.ACTIVE)
        unmarked = [each for each, _, _, attributes, _ in stored if not _digest_in(attributes)]
        first_wordings = _first_wordings(unmarked)
        for memory_id, path, _, attributes, number in stored:
            if digest := _digest_in(attributes):
                self._stored[path, digest] = memory_id
            else:
                self._unmarked[path, digest_of(first_wordings.get(memory_id, number))] = memory_id


def _digest_in(attributes: Mapping[str, Mapping[str, str]]) -> str:
    return attributes[ATTRIBUTE]["digest"] if ATTRIBUTE in attributes else ""


def endings(path: str) -> list[str]:
    """Return the names that the first release may have given a file, counting from whichever folder was imported."""
    return [path.split("/", depth)[-1] for depth in range(path.count("/") + 1)]


def _first_wordings(ids: list[str]) -> dict[str, int]:
    """Return the fingerprint of the file's own words, for those that the user has edited since."""
    found = {}
    edited = Memory.objects.filter(id__in=among(ids), provenance__extractor="edit").values_list("id", flat=True)
    for memory_id, lineage in timeline.lineages(list(edited)).items():
        for _, state in lineage.readable_states():
            if all(is_document_import(origin.extractor, origin.source) for origin in state.origins):
                found[memory_id] = fingerprint(state.content)
    return found
