"""Provides `commit`, the only way to change a memory or a scope. It logs, projects and indexes in one transaction."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from django.db import transaction
from django.utils import timezone

from memory.core import identity, signals
from memory.db.bulk import fetch_among, insert_rows
from memory.db.raw import fetch
from memory.db.transactions import writing
from memory.history import projection
from memory.history.hashing import RevisionRecord, commit_hash
from memory.history.state import MemoryState, ScopeState
from memory.models import Commit, Memory, Revision, Scope, Strand


class Change:
    """Collects the revisions of the version being written. The version is dropped if nothing is put into it."""

    def __init__(self) -> None:
        self.follow_log()
        self.at = timezone.now()
        self.device, self.member = own_device(), identity.acting().device
        self.revision_ids: list[str] = []
        self.is_kept_empty = False

    def follow_log(self) -> None:
        """Number this version after the last stored one."""
        last = fetch(f"SELECT version, hash FROM {Commit._meta.db_table} ORDER BY version DESC LIMIT 1")
        last_version, self.previous_hash = last[0] if last else (0, "")
        self.version: int = last_version + 1

    def put(self, *states: MemoryState) -> dict[str, int]:
        """Make these the current states. Returns each memory's row."""
        latest = {state.id: state for state in states}
        heads = _heads_of(latest)
        revisions = [
            self._seal(Revision.Kind.MEMORY, state.id, heads.get(state.id, []), state.to_payload())
            for state in latest.values()
        ]
        self.append(revisions)
        return projection.project([projection.Head(latest[new.subject], [new.id], self.at) for new in revisions])

    def put_scope(self, state: ScopeState) -> Scope:
        return projection.project_scope(state, [self.log_scope(state)])

    def log_scope(self, state: ScopeState, heads: list[str] | None = None) -> str:
        """Log a revision of a scope and return its id. The caller must project it."""
        heads = heads or Scope.objects.filter(uid=state.uid).values_list("heads", flat=True).first() or []
        revision = self._seal(Revision.Kind.SCOPE, state.uid, heads, state.to_payload())
        self.append([revision])
        return revision.id

    def purge(self, ids: Sequence[str]) -> None:
        """Erase every payload of these memories, and leave tombstones that no merge or rollback overrides."""
        heads = _heads_of(ids)
        self.append([self._seal(Revision.Kind.TOMBSTONE, subject, heads.get(subject, []), "") for subject in ids])
        projection.erase(ids)

    def append(self, revisions: Sequence[RevisionRecord]) -> None:
        """Log revisions as they are. A caller that brings its own, as a merge does, must project them too."""
        insert_rows(Revision, [{**vars(revision), "commit_id": self.version} for revision in revisions])
        self.revision_ids.extend(revision.id for revision in revisions)

    def _seal(self, kind: str, subject: str, parents: list[str], payload: str) -> RevisionRecord:
        return RevisionRecord.seal(
            kind=str(kind), subject=subject, parents=parents, device=self.device, at=self.at, payload=payload
        )


_open_change: ContextVar[Change | None] = ContextVar("open_change", default=None)


@contextmanager
def commit(*, actor: str, action: str) -> Iterator[Change]:
    """Write one version in one transaction. A nested call joins the outer one, so that services compose."""
    if outer := _open_change.get():
        yield outer
        return
    with writing():
        change = Change()
        token = _open_change.set(change)
        try:
            yield change
        finally:
            _open_change.reset(token)
        if change.revision_ids or change.is_kept_empty:
            _close(change, actor, action)


def own_device() -> str:
    """Return the name under which this home writes revisions."""
    if device := identity.own().device:
        return device
    [(device,)] = fetch_among(Strand, "device", "id", [1]) or [(Strand.get().device,)]
    return str(device)


def current_version() -> int:
    return Commit.objects.values_list("version", flat=True).last() or 0


def is_in_log(version: int, head: str) -> bool:
    """Say whether this store's log passes through a version with that hash."""
    return not version or Commit.objects.filter(version=version, hash=head).exists()


def _heads_of(ids: Iterable[str]) -> dict[str, list[str]]:
    return {memory_id: json.loads(heads) for memory_id, heads in fetch_among(Memory, "id, heads", "id", ids)}


def _close(change: Change, actor: str, action: str) -> None:
    version, at, revisions = change.version, change.at, change.revision_ids
    chained = commit_hash(
        previous=change.previous_hash, version=version, at=at, actor=actor, action=action, revisions=revisions
    )
    described = {"version": version, "at": at, "actor": actor, "action": action}
    insert_rows(Commit, [{**described, "size": len(revisions), "hash": chained, "member": change.member}])
    transaction.on_commit(partial(signals.committed.send_robust, Commit, version=version, action=action, actor=actor))
