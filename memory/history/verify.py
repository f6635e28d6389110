from dataclasses import fields

from memory.history.hashing import RevisionRecord, commit_hash
from memory.models import Commit, Revision

RECORD_FIELDS = [field.name for field in fields(RevisionRecord)]


def first_broken_version() -> int | None:
    """Recompute the whole chain. Returns the first version that was altered, or None if all is well."""
    buried = set(Revision.objects.filter(kind=Revision.Kind.TOMBSTONE).values_list("subject", flat=True))
    previous = ""
    for entry in Commit.objects.order_by("version").iterator():
        ids = []
        for values in entry.revisions.order_by("row").values_list(*RECORD_FIELDS).iterator():
            revision = RevisionRecord(*values)
            if not revision.is_intact() or (revision.is_erased and revision.subject not in buried):
                return entry.version
            ids.append(revision.id)
        previous = commit_hash(
            previous=previous, version=entry.version, at=entry.at, actor=entry.actor, action=entry.action, revisions=ids
        )
        if previous != entry.hash:
            return entry.version
    return None
