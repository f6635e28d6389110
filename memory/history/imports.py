"""Reads an import as one change, though it is stored as many versions so that other writers get turns."""

from collections.abc import Collection

from django.db.models import QuerySet

from memory.core.errors import NotFound
from memory.history import timeline
from memory.history.diff import SHOWN, Diff, DiffBuilder
from memory.history.lineage import Lineage
from memory.history.own_changes import OwnChanges
from memory.models import Commit


def versions_of(first: int) -> QuerySet[Commit]:
    """Return the versions of the import that began with this one, and of Helix's rulings on what it brought."""
    timeline.require_version(first)
    if not (versions := Commit.objects.filter(part_of=first)).exists():
        raise NotFound(f"No import began with version {first}.", "`part_of` in the history names the first version.")
    return versions


def changes_of(first: int) -> OwnChanges:
    return OwnChanges(versions_of(first), after=first - 1)


def diff_of(first: int, *, limit: int = SHOWN) -> Diff:
    """Compare each thing that an import changed before its first change to it, and after its last."""
    changes, builder = changes_of(first), DiffBuilder(limit=limit)
    for before, after in _around(changes, changes.subjects(scopes=True)[0]):
        if after.scope:
            builder.add_scope(before.scope, after.scope)
    for ids in timeline.batches(changes.subjects()[0]):
        for before, after in _around(changes, ids):
            builder.add(before.memory, after.memory)
    return builder.finish()


def _around(changes: OwnChanges, subjects: Collection[str]) -> list[tuple[Lineage, Lineage]]:
    found = []
    for history in changes.histories(subjects).values():
        own = [position for position, (is_own, _) in enumerate(history) if is_own]
        revisions = [revision for _, revision in history]
        found.append((Lineage(revisions[: own[0]]), Lineage(revisions[: own[-1] + 1])))
    return found
