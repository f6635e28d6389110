"""Provides `commit`, the only way to change a memory or a scope. It logs, projects and indexes in one transaction."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import partial

from django.db import transaction
from django.utils import timezone

from memory.core import identity, signals
from memory.db.bulk import among, fetch_among, insert_rows
from memory.db.raw import fetch
from memory.db.transactions import writing
from memory.history import link_changes, projection
from memory.history.hashing import RevisionRecord, commit_hash
from memory.history.state import Link, MemoryState, ScopeState
from memory.models import Commit, Edge, Memory, Revision, Scope, Strand


class Change:
    """Collects the revisions of the version being written. The version is dropped if nothing is put into it."""

    def __init__(self) -> None:
        self.follow_log()
        self.at = timezone.now()
        self.device, self.member = own_device(), identity.acting().device
        self.revision_ids: list[str] = []
        self.is_kept_empty = False
        self.part_of: int | None = None

    def follows_from(self, ids: Iterable[str]) -> None:
        """Count a ruling on these memories as part of an import, if that is what last changed any of them."""
        latest = Revision.objects.filter(subject__in=among(ids), commit_id__lt=self.version).order_by("commit_id")
        self.part_of = latest.values_list("commit__part_of", flat=True).last()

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
            self._seal(Revision.Kind.MEMORY, state.id, heads.get(state.id, []), _payload(state, heads))
            for state in latest.values()
        ]
        self.append(revisions)
        return projection.project([projection.Head(latest[new.subject], [new.id], self.at) for new in revisions])

    def link(self, memory: Memory, link: Link) -> None:
        """Add a link that a memory lacks, without reading its others if they are many."""
        [heads] = _heads_of([memory.id]).values()
        head = _only_head(heads)
        has_many = head and (head.removed_links is not None or len(head.links) >= link_changes.SPELLED_OUT)
        if not head or not has_many or head.scope != memory.scope.uid:
            self.put(projection.state_of(memory.id).linked(link))
            return
        payload = replace(head, links=(link,), removed_links=()).to_payload()
        revision = self._seal(Revision.Kind.MEMORY, memory.id, heads, payload)
        self.append([revision])
        projection.project_link(memory.row, link, revision.id, self.at)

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


@dataclass
class _Import:
    first_version: int | None = None


_open_change: ContextVar[Change | None] = ContextVar("open_change", default=None)
_open_import: ContextVar[_Import | None] = ContextVar("open_import", default=None)


@contextmanager
def as_one_import() -> Iterator[None]:
    """Mark the versions that are written inside the block as parts of one import."""
    token = _open_import.set(_Import())
    try:
        yield
    finally:
        _open_import.reset(token)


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


def _only_head(heads: list[str]) -> MemoryState | None:
    payloads = fetch_among(Revision, "payload", "id", heads) if len(heads) == 1 else []
    return next((MemoryState.from_payload(payload) for (payload,) in payloads if payload), None)


def _payload(state: MemoryState, heads: Mapping[str, list[str]]) -> str:
    head = _only_head(heads.get(state.id, [])) if len(state.links) > link_changes.SPELLED_OUT else None
    if head and link_changes.differs_only_in_links(head, state):
        edges = Edge.objects.filter(memory__id=state.id).values_list("relation", "target", "agent", "at")
        state = link_changes.as_change(state, [Link(*values) for values in edges])
    return state.to_payload()


def _close(change: Change, actor: str, action: str) -> None:
    version, at, revisions = change.version, change.at, change.revision_ids
    chained = commit_hash(
        previous=change.previous_hash, version=version, at=at, actor=actor, action=action, revisions=revisions
    )
    if running := _open_import.get():
        change.part_of = running.first_version = running.first_version or version
    described = {"version": version, "at": at, "actor": actor, "action": action, "part_of": change.part_of}
    insert_rows(Commit, [{**described, "size": len(revisions), "hash": chained, "member": change.member}])
    transaction.on_commit(partial(signals.committed.send_robust, Commit, version=version, action=action, actor=actor))
