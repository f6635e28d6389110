"""Takes over references that no scan here made: those of another machine, a `.dna` file or the first release."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

from memory.core.git import git, tracked_paths
from memory.core.vocabulary import Status
from memory.db.bulk import among
from memory.db.transactions import writing_locally
from memory.documents.finding import Listing
from memory.documents.matching import endings
from memory.documents.places import Place
from memory.history import timeline
from memory.history.commits import Change, own_device
from memory.history.projection import states_of
from memory.history.references import ATTRIBUTE, as_reference, reference_of
from memory.importers import Role, document_named
from memory.models import FollowedPath, Memory, Revision
from memory.recall.references import MAX_COMPARED_BYTES, own_words

MAX_TARGETS = 200
SAMPLED_PASSAGES = 20


def follow_what_is_stored(place: Place) -> bool:
    """Start following, in this checkout, what the scope's references were imported from. Return whether any is new."""
    followed = {each.target for each in place.followed()}
    active = place.scope.memories.filter(status=Status.ACTIVE, path__gt="")
    examples: dict[str, str] = {}  # A memory's id for each target.
    unplaced, unmarked = set(), []
    for memory_id, path, in_checkout, attributes in active.values_list("id", "path", "in_checkout", "attributes"):
        if ATTRIBUTE not in attributes:
            unmarked.append(memory_id)
        if in_checkout:
            examples.setdefault(attributes[ATTRIBUTE]["target"] if ATTRIBUTE in attributes else "", memory_id)
        elif ATTRIBUTE not in attributes:
            unplaced.add(path)
    if _came_with_a_purged_one(unmarked):
        return False
    found = [*examples, *_found_by_their_words(place, unplaced)]
    targets = [each for each in dict.fromkeys(found) if each not in followed and _is_inside(each)][:MAX_TARGETS]
    # What another machine names must not make this one read, and then sync, a file that git does not track.
    is_own_import = "" in targets and Revision.objects.filter(subject=examples[""], device=own_device()).exists()
    if targets:
        with writing_locally():
            for target in targets:
                follow(place, target, tracked_only=bool(target) or not is_own_import)
    return bool(targets)


def _came_with_a_purged_one(ids: list[str]) -> bool:
    """Say whether the first release imported these together with a passage that has been purged since.

    Nothing says any more which passage that was, so reading the files unasked would bring it back.
    """
    imports = Revision.objects.filter(subject__in=among(ids), commit__action="ingest").values("commit_id")
    return bool(ids) and Revision.objects.filter(commit_id__in=imports, kind=Revision.Kind.MEMORY, payload="").exists()


def follow(place: Place, target: str, *, tracked_only: bool = False) -> None:
    with writing_locally():
        FollowedPath.objects.filter(pk__in=[each.pk for each in place.followed() if each.target == target]).delete()
        FollowedPath.objects.create(
            scope_uid=place.scope.uid,
            repository=place.marks,
            root=str(place.root),
            target=target,
            tracked_only=tracked_only,
        )


def unclaimed(
    change: Change, place: Place, listing: Listing, held: Collection[str], *, names: Collection[str], asked: str | None
) -> set[str]:
    """Return the references that this folder's files no longer hold, though no scan here ever had them.

    `names` are what the first release called the files. Another machine's references may be from a commit that is not
    here, so they count only when the user has `asked` for their target to be imported again.
    """
    stored = place.scope.memories.filter(status=Status.ACTIVE, path__gt="")
    found, unsure = set(), {}
    for memory_id, path, in_checkout, attributes in stored.values_list("id", "path", "in_checkout", "attributes"):
        if memory_id in held or listing.is_unreadable(path):
            continue
        if ATTRIBUTE in attributes:
            if in_checkout and place.repository and asked == attributes[ATTRIBUTE]["target"]:
                found.add(memory_id)
        elif in_checkout and place.repository:
            unsure[memory_id] = path
        elif path in names or (place.repository and path in listing.files and _is_named_from_the_top(path)):
            found.add(memory_id)
    ours = {path for path in set(unsure.values()) if path in listing.files or _was_committed(place, path)}
    _set_loose(change, [memory_id for memory_id, path in unsure.items() if path not in ours])
    return found | {memory_id for memory_id, path in unsure.items() if path in ours}


def _is_named_from_the_top(path: str) -> bool:
    """Say whether the first release knew this kind of file by its path in the repository, however it was imported."""
    return document_named(path).role in (Role.RULES, Role.MANIFEST)


def _was_committed(place: Place, path: str) -> bool:
    return bool(git(place.root, "rev-list", "-1", "--all", "--", f":(literal){path}"))


def _set_loose(change: Change, ids: list[str]) -> None:
    """Passages of a file that this repository never had came from another folder, and are served as they are."""
    for batch in timeline.batches(ids):
        for state in states_of(batch).values():
            if reference := reference_of(state):
                change.put(as_reference(state, replace(reference, in_checkout=False)))


def _found_by_their_words(place: Place, names: Collection[str]) -> list[str]:
    """Find the files that the first release named from whichever folder was imported: they end so, and agree."""
    found = []
    for path in sorted(tracked_paths(place.root)) if names else ():
        passages = place.scope.memories.filter(path__in=[name for name in endings(path) if name in names])
        if (path in names and _is_named_from_the_top(path)) or _holds_any(place, path, passages[:SAMPLED_PASSAGES]):
            found.append(path)
    return found


def _holds_any(place: Place, path: str, passages: Collection[Memory]) -> bool:
    file = place.root / path
    if not passages or file.is_symlink() or not file.is_file() or file.stat().st_size > MAX_COMPARED_BYTES:
        return False
    text = " ".join(file.read_text(encoding="utf-8", errors="replace").split())
    return any(" ".join(own_words(passage).split()) in text for passage in passages)


def _is_inside(target: str) -> bool:
    path = PurePosixPath(target)
    return not path.is_absolute() and ".." not in path.parts and not any(mark in target for mark in "\\:\0")
