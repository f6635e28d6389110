"""Reads the stored history: what a range of versions touched, and how it stood at any version."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import fields
from itertools import islice
from typing import TypeVar

from django.db.models import Min

from memory.core.errors import NotFound
from memory.db.bulk import among
from memory.history.commits import current_version
from memory.history.hashing import RevisionRecord
from memory.history.lineage import Lineage
from memory.history.state import ScopeState
from memory.models import Revision

T = TypeVar("T")

BATCH = 500
RECORD_FIELDS = [field.name for field in fields(RevisionRecord)]


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch


def require_version(version: int) -> None:
    """Raise NotFound unless the version exists. Version 0 is the empty store."""
    if not 0 <= version <= current_version():
        raise NotFound(f"There is no version {version}.", "`helix log` lists the versions.")


def lineages(subjects: Collection[str], *, at: int | None = None) -> dict[str, Lineage]:
    """Return each subject's lineage, which is empty if the subject did not exist yet."""
    found = defaultdict(list)
    wanted = among(subjects)
    for version, *values in Revision.objects.filter(subject__in=wanted).values_list("commit_id", *RECORD_FIELDS):
        if at is None or version <= at:
            revision = RevisionRecord(*values)
            found[revision.subject].append(revision)
    return {subject: Lineage(found[subject]) for subject in subjects}


def scopes_at(uids: Collection[str], version: int | None = None) -> dict[str, ScopeState]:
    return {uid: state for uid, lineage in lineages(uids, at=version).items() if (state := lineage.scope)}


def touched(*, after: int, through: int, scopes: bool = False) -> list[str]:
    """Return the memories, or else the scopes, that these versions changed, in the order of their first change."""
    revisions = Revision.objects.filter(commit_id__gt=after, commit_id__lte=through)
    of_kind = (revisions.filter if scopes else revisions.exclude)(kind=Revision.Kind.SCOPE)
    return list(
        of_kind.values("subject").annotate(first=Min("row")).order_by("first").values_list("subject", flat=True)
    )
