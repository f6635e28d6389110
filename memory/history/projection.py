"""Turns states into the rows that queries read, and rows back into states."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Any

from memory.core import signals
from memory.core.fingerprints import fingerprint
from memory.core.vocabulary import MemoryType, Status
from memory.db.bulk import fetch_among, insert_rows
from memory.db.raw import fetch
from memory.history.references import reference_of
from memory.history.state import Link, MemoryState, Origin, ScopeState
from memory.index import indexing
from memory.index.analysis import Analysis
from memory.models import CachedAnswer, Edge, Memory, Provenance, Revision, Scope

_PLAIN_FIELDS = (
    *("id", "content", "attributes", "confidence", "importance", "pinned"),
    *("valid_from", "valid_to", "recorded_at", "folded_into"),
)


@dataclass(frozen=True)
class Head:
    """Holds a memory's current state, with the revisions that it comes from and the time of the latest."""

    state: MemoryState
    revisions: list[str]
    at: datetime


def project(heads: Sequence[Head], analyses: Mapping[str, Analysis] | None = None) -> dict[str, int]:
    """Write the rows and index them. Returns each memory's row."""
    if not heads:
        return {}
    known = fetch_among(Memory, "id, row, content", "id", (head.state.id for head in heads))
    before = {memory_id: (row, content) for memory_id, row, content in known}
    scopes = _scope_keys()
    [(last_row,)] = fetch(f"SELECT max(row) FROM {Memory._meta.db_table}")
    free_rows = count((last_row or 0) + 1)
    rows = {head.state.id: before[head.state.id][0] if head.state.id in before else next(free_rows) for head in heads}

    if old_rows := [row for row, _ in before.values()]:
        Provenance.objects.filter(memory_id__in=old_rows).delete()
        Edge.objects.filter(memory_id__in=old_rows).delete()
    placed = [(rows[head.state.id], head.state) for head in heads]
    insert_rows(Memory, [_row(head, rows[head.state.id], scopes[head.state.scope]) for head in heads], replace=True)
    insert_rows(Provenance, [{"memory_id": row, **vars(origin)} for row, state in placed for origin in state.origins])
    insert_rows(Edge, [{"memory_id": row, **vars(link)} for row, state in placed for link in state.links])
    indexing.reindex(
        [_document(state, row, scopes[state.scope]) for row, state in placed],
        previous=dict(before.values()),
        analyses=analyses,
    )
    return rows


def project_link(row: int, link: Link, head: str, at: datetime) -> None:
    """Write the rows of a revision that only adds a link."""
    insert_rows(Edge, [{"memory_id": row, **vars(link)}])
    Memory.objects.filter(row=row).update(heads=[head], updated_at=at)


def project_scope(state: ScopeState, heads: list[str]) -> Scope:
    values = {"name": state.name, "repositories": list(state.repositories), "merged_into": state.merged_into}
    return Scope.objects.update_or_create(uid=state.uid, defaults={**values, "heads": heads})[0]


def survivors() -> dict[str, str]:
    """Map each scope's uid to that of the scope that holds its memories."""
    return follow_merges(dict(Scope.objects.values_list("uid", "merged_into")))


def follow_merges(merged_into: Mapping[str, str]) -> dict[str, str]:
    """Map each scope's uid to the end of its chain of merges.

    Merging both ways on two machines makes a cycle, in which the lowest uid survives.
    """

    def survivor(uid: str) -> str:
        path = [uid]
        while (following := merged_into[path[-1]]) in merged_into:
            if following in path:
                return min(path[path.index(following) :])
            path.append(following)
        return path[-1]

    return {uid: survivor(uid) for uid in merged_into}


def erase(ids: Sequence[str]) -> None:
    signals.erasing.send(Memory, ids=list(ids))
    Revision.objects.filter(subject__in=ids, kind=Revision.Kind.MEMORY).update(salt="", payload="")
    memories = Memory.objects.filter(id__in=ids)
    indexing.unindex(list(memories.values_list("row", flat=True)))
    memories.delete()
    CachedAnswer.objects.all().delete()  # All of them, since an answer may hold the text in other words.


def states_of(ids: Iterable[str]) -> dict[str, MemoryState]:
    """Return the current state of each id that exists."""
    if not (ids := list(ids)):
        return {}
    memories = Memory.objects.filter(id__in=ids).select_related("scope").prefetch_related("provenance", "edges")
    return {memory.id: _state(memory) for memory in memories}


def state_of(memory_id: str) -> MemoryState:
    return states_of([memory_id])[memory_id]


def scope_state(scope: Scope) -> ScopeState:
    return ScopeState(scope.uid, scope.name, tuple(scope.repositories), scope.merged_into)


def _scope_keys() -> dict[str, int]:
    scopes = fetch(f"SELECT uid, id, merged_into FROM {Scope._meta.db_table}")
    keys = {uid: key for uid, key, _ in scopes}
    return {uid: keys[kept] for uid, kept in follow_merges({uid: into for uid, _, into in scopes}).items()}


def _row(head: Head, row: int, scope_pk: int) -> dict[str, object]:
    state = head.state
    return {
        **{name: getattr(state, name) for name in _PLAIN_FIELDS},
        "row": row,
        "type": state.type.value,
        "status": state.status.value,
        "scope_id": scope_pk,
        "source": state.origins[0].source,
        **_location(state),
        "fingerprint": fingerprint(state.content),
        "updated_at": head.at,
        "heads": head.revisions,
    }


def _location(state: MemoryState) -> dict[str, Any]:
    reference = reference_of(state)
    return {"path": reference.path if reference else "", "in_checkout": bool(reference and reference.in_checkout)}


def _document(state: MemoryState, row: int, scope_pk: int) -> indexing.Document:
    source = state.origins[0].source
    validity = state.valid_from, state.valid_to
    return indexing.Document(
        row, scope_pk, state.content, state.type, state.status, source, *validity, state.folded_into, **_location(state)
    )


def _state(memory: Memory) -> MemoryState:
    return MemoryState(
        **{name: getattr(memory, name) for name in _PLAIN_FIELDS},
        type=MemoryType(memory.type),
        status=Status(memory.status),
        scope=memory.scope.uid,
        origins=tuple(
            Origin(said.source, said.agent, said.said_at, said.extractor, said.by_user, said.member)
            for said in memory.provenance.all()
        ),
        links=tuple(Link(edge.relation, edge.target, edge.agent, edge.at) for edge in memory.edges.all()),
    )
