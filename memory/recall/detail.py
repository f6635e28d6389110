"""Gathers one memory's provenance, links, revisions, entities and anchors."""

from dataclasses import dataclass
from datetime import datetime

from memory.db import members
from memory.history.state import MemoryState
from memory.history.verify import MERGE, SYNC
from memory.index.entities import entities_in
from memory.models import Anchor, Edge, Memory, Provenance, Revision
from memory.recall.speakers import Devices, provenance_of

MAX_LISTED = 100


@dataclass(frozen=True)
class Linked:
    relation: str
    is_outgoing: bool
    id: str
    content: str
    status: str


@dataclass(frozen=True)
class Revised:
    version: int
    at: datetime
    actor: str
    member: str
    sender: str
    action: str
    content: str
    status: str


@dataclass(frozen=True)
class Detail:
    provenance: list[Provenance]
    links: list[Linked]
    revisions: list[Revised]
    entities: list[str]
    anchors: list[Anchor]


def detail_of(memory: Memory) -> Detail:
    entities = [entity.name for entity in entities_in(memory.content)]
    anchors = [
        anchor for anchor in Anchor.objects.made_in(memory.scope).filter(memory=memory) if anchor.name in memory.content
    ]
    return Detail(provenance_of([memory])[memory.id], _links(memory), _revisions(memory), entities, anchors)


def _links(memory: Memory) -> list[Linked]:
    outgoing = list(memory.edges.all()[:MAX_LISTED])
    targets = {other.id: other for other in Memory.objects.filter(id__in=[edge.target for edge in outgoing])}
    ends = [(edge, True, targets[edge.target]) for edge in outgoing if edge.target in targets]
    incoming = Edge.objects.filter(target=memory.id).select_related("memory")[:MAX_LISTED]
    ends += [(edge, False, edge.memory) for edge in incoming]
    return [
        Linked(edge.relation, is_outgoing, other.id, other.content, other.status) for edge, is_outgoing, other in ends
    ]


def _revisions(memory: Memory) -> list[Revised]:
    revisions = Revision.objects.filter(subject=memory.id).exclude(payload="").select_related("commit")
    names, devices, found = members.names(), Devices(), []
    for revision in revisions.order_by("-row")[:MAX_LISTED]:
        state, entry = MemoryState.from_payload(revision.payload), revision.commit
        author = devices.owner(revision.device, entry.action)
        # The version of a merge or a sync is this store's own, whoever wrote what it brought.
        sender = author if entry.action in (MERGE, SYNC) else ""
        member = names.get(entry.member, "" if sender else author)
        found.append(
            Revised(entry.version, revision.at, entry.actor, member, sender, entry.action, state.content, state.status)
        )
    return found
