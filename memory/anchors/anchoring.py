"""Anchors one memory to the code as it was when the memory was last said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db.models import QuerySet

from memory.anchors import changes, kinds
from memory.anchors.branches import Branches
from memory.anchors.findings import Found
from memory.anchors.mentions import Mention, is_described_as_removed, mentions_in
from memory.anchors.trees import Tree
from memory.core.vocabulary import MemoryType, Status
from memory.db.transactions import writing
from memory.models import Anchor, CodeChange, Freshness, Memory, Outdated, SaidInCheckout

# A name that the trunk lacked when a memory was said was probably work that landed soon after.
LANDS_WITHIN = timedelta(days=2)


@dataclass(frozen=True)
class Place:
    """Describes one state of the code in which to look for what a memory names."""

    tree: Tree
    commit: str
    branch: str
    is_by_date: bool = False
    written_by: datetime | None = None  # Passes over a file on disk that was written after this.


def anchorable() -> QuerySet[Memory]:
    """Return the notes in force. A reference follows its own file instead."""
    return Memory.objects.filter(status=Status.ACTIVE, path="").exclude(type=MemoryType.EPISODE)


def said_at(memory: Memory) -> datetime:
    return max(origin.said_at for origin in memory.provenance.all())


def last_told_at(memory: Memory) -> datetime:
    """Return when a memory was last said, counting repeats that added no provenance."""
    retold = Freshness.objects.filter(memory=memory).values_list("retold_at", flat=True).first()
    return max(filter(None, (said_at(memory), retold)))


def anchor_as_seen(memory: Memory, branches: Branches, commit: str) -> None:
    """Anchor a memory that was just said, while this commit was checked out in the latest working copy."""
    working, old = branches.latest, _anchors_of(memory)
    on_disk = Place(working, commit, working.branch)
    places = [on_disk]
    # Confirming a memory accepts that something is gone, even if its removal is not committed yet.
    if commit and not (old and commit == working.head):
        committed = Place(branches.tree_at(commit), commit, working.branch)
        places = [replace(on_disk, written_by=last_told_at(memory)), committed, on_disk]
    found = _found(memory, places, mentions_in(memory.content), _last_paths(old))
    with writing():
        if _store(memory, found, replacing=old):
            SaidInCheckout(memory=memory, scope_uid=memory.scope.uid, said_at=said_at(memory)).save()


def anchor_by_date(memory: Memory, branches: Branches) -> None:
    """Anchor a memory that was said elsewhere or earlier, to the trunk of that time. Sound anchors stay."""
    mentions, old = mentions_in(memory.content), _anchors_of(memory)
    if not mentions and not old:
        return
    said, told = said_at(memory), last_told_at(memory)
    stale = [anchor for anchor in old if anchor.said_at != said or _was_dated_too_early(anchor, told, branches)]
    if SaidInCheckout.objects.filter(memory=memory, scope_uid=memory.scope.uid, said_at=said).exists():
        wanted = [mention for mention in mentions if (mention.kind, mention.name) in _keys(stale)]
    else:
        wanted = [mention for mention in mentions if (mention.kind, mention.name) not in _keys(old) - _keys(stale)]
    found = []
    if wanted:
        trees = [tree for moment in (told, told + LANDS_WITHIN) if (tree := branches.trunk_at(moment))]
        places = [Place(tree, tree.head, branches.trunk, is_by_date=True) for tree in dict.fromkeys(trees)]
        places.append(Place(branches.latest, branches.latest.head, branches.latest.branch, is_by_date=True))
        first = branches.trunk_at(memory.valid_from) if memory.valid_from < told else None
        last_paths = _renamed_between(first, places[0].tree, wanted) if first else {}
        found = _found(memory, places, wanted, last_paths | _last_paths(old))
    if found or stale:
        with writing():
            _store(memory, found, replacing=stale)


def clear_marks(memories: QuerySet[Memory]) -> None:
    Outdated.all_members.filter(memory__in=memories).delete()
    CodeChange.objects.filter(memory__in=memories).update(changed="")


def _anchors_of(memory: Memory) -> list[Anchor]:
    return list(Anchor.objects.made_in(memory.scope).filter(memory=memory))


def _keys(anchors: Sequence[Anchor]) -> set[tuple[str, str]]:
    return {(anchor.kind, anchor.name) for anchor in anchors}


def _was_dated_too_early(anchor: Anchor, told: datetime, branches: Branches) -> bool:
    """Say whether the clone was behind when the anchor's commit was chosen."""
    then = branches.trunk_at(told) if anchor.is_by_date else None
    return bool(then and then.head != anchor.said_commit and branches.is_ancestor(anchor.said_commit, then.head))


def _last_paths(anchors: Sequence[Anchor]) -> dict[str, str]:
    return {anchor.name: anchor.path for anchor in anchors if anchor.kind == Anchor.Kind.FILE}


def _renamed_between(first: Tree, last: Tree, mentions: Sequence[Mention]) -> dict[str, str]:
    """Return the new paths of files that were renamed between a memory's first saying and its last."""
    renames = last.renames_since(first.head) if first is not last else {}
    files = [mention for mention in mentions if mention.kind == Anchor.Kind.FILE and renames]
    found = {mention.name: kinds.find(mention, first) for mention in files}
    return {name: renames[file.path] for name, file in found.items() if file and file.path in renames}


def _found(memory: Memory, places: list[Place], mentions: list[Mention], last_paths: dict[str, str]) -> list[Anchor]:
    anchors: list[Anchor] = []
    for mention in mentions:
        if is_described_as_removed(mention.name, memory.content):
            continue
        spellings = [replace(mention, near=tuple(anchor.path for anchor in anchors))]
        if mention.kind == Anchor.Kind.FILE and mention.name in last_paths:
            spellings.append(replace(mention, name=last_paths[mention.name]))  # It may have been renamed.
        if sighting := next(_sightings(spellings, places), None):
            anchors.append(_anchor(memory, mention, *sighting))
    return anchors


def _sightings(spellings: Sequence[Mention], places: Sequence[Place]) -> Iterator[tuple[Place, Found]]:
    for place in places:
        for found in filter(None, (kinds.find(spelling, place.tree) for spelling in spellings)):
            if not (place.written_by and place.tree.was_written_after(found.path, place.written_by)):
                yield place, found


def _anchor(memory: Memory, mention: Mention, place: Place, found: Found) -> Anchor:
    anchor = Anchor(
        memory=memory,
        kind=mention.kind,
        name=mention.name,
        path=found.path,
        detail=found.detail,
        commit=place.commit,
        branch=place.branch,
        scope_uid=memory.scope.uid,
        said_at=said_at(memory),
        said_path=found.path,
        said_commit=place.commit,
        is_by_date=place.is_by_date,
    )
    subject = changes.subject_of(anchor)
    anchor.digest = changes.digest(subject, place.tree) if subject else ""
    return anchor


def _store(memory: Memory, anchors: list[Anchor], *, replacing: Sequence[Anchor]) -> bool:
    """Store anchors, and return False if the memory changed while they were being found."""
    unchanged = Memory.objects.filter(row=memory.row, id=memory.id, content=memory.content, scope=memory.scope)
    if not unchanged.exists():
        return False
    if replacing:
        Anchor.objects.filter(pk__in=[anchor.pk for anchor in replacing]).delete()
        clear_marks(unchanged)
    known = _keys(_anchors_of(memory))
    Anchor.objects.bulk_create(anchor for anchor in anchors if (anchor.kind, anchor.name) not in known)
    if replacing and not known and not anchors:
        CodeChange.objects.filter(memory=memory).delete()
    return True
