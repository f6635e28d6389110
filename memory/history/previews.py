"""Ties a change to the preview that the user agreed to, by a fingerprint that the preview hands out."""

import hashlib
from collections.abc import Mapping

from memory.core.errors import Conflict
from memory.history.diff import DiffBuilder, Kind
from memory.history.state import MemoryState
from memory.models import Commit


class StalePreview(Conflict):
    def __init__(self) -> None:
        super().__init__("The store has changed since the preview. Nothing was changed.", "Look at a new preview.")


class FingerprintedDiff(DiffBuilder):
    """Also hashes every difference, listed or not. A write that leaves the whole list as it is does not change it."""

    def __init__(self, names: Mapping[str, str], *, names_before: Mapping[str, str] | None = None, limit: int) -> None:
        super().__init__(names, names_before=names_before, limit=limit)
        self._hash = hashlib.sha256()

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self._hash.digest() + repr(self.diff.scopes).encode()).hexdigest()[:32]

    def _count(self, memory_id: str, kind: Kind, before: MemoryState | None, after: MemoryState | None) -> None:
        super()._count(memory_id, kind, before, after)
        self._hash.update(repr(self._difference(memory_id, kind, before, after)).encode())


def store_fingerprint() -> str:
    """Return what a preview of replacing the whole store is tied to. Any write changes it, since any would be lost."""
    return Commit.objects.values_list("hash", flat=True).last() or "empty"


def require_as_previewed(previewed: str, now: str) -> None:
    """Refuse a change whose preview is out of date. A caller that saw none passes an empty `previewed`."""
    if previewed and previewed != now:
        raise StalePreview
