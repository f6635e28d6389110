"""Checks the history's hash chain, and finds payloads that were erased without a purge."""

from memory.db import members
from memory.history.hashing import RevisionRecord, commit_hash
from memory.history.timeline import RECORD_FIELDS
from memory.models import Commit, Revision, Strand

# The versions that bring other replicas' revisions, of which some may come without their payload.
IMPORT, MERGE, SYNC, RESTORE = "import", "merge", "sync", "restore backup"


def first_broken_version() -> int | None:
    """Recompute the whole chain. Returns the first version that was altered, or None if all is well."""
    tombstoned = set(Revision.objects.filter(kind=Revision.Kind.TOMBSTONE).values_list("subject", flat=True))
    imported = Commit.objects.filter(action=IMPORT).values_list("version", flat=True).last() or 0
    previous = ""
    for entry in Commit.objects.order_by("version").iterator():
        ids, is_foreign = [], entry.version <= imported or entry.action in (MERGE, SYNC, RESTORE)
        for values in entry.revisions.order_by("row").values_list(*RECORD_FIELDS).iterator():
            revision = RevisionRecord(*values)
            may_be_erased = is_foreign or revision.subject in tombstoned
            if not revision.is_intact() or (revision.is_erased and not may_be_erased):
                return entry.version
            ids.append(revision.id)
        previous = commit_hash(
            previous=previous, version=entry.version, at=entry.at, actor=entry.actor, action=entry.action, revisions=ids
        )
        if previous != entry.hash:
            return entry.version
    return None


def erased_without_a_purge() -> list[str]:
    """Return the memories whose own revisions are blank but that have no tombstone."""
    imported = Commit.objects.filter(action=IMPORT).values_list("version", flat=True).last() or 0
    blank = Revision.objects.filter(kind=Revision.Kind.MEMORY, payload="", commit_id__gt=imported)
    writers = [Strand.get().device, *members.names()]  # In a team, each member writes as its own device.
    own = blank.filter(device__in=writers).exclude(commit__action__in=(MERGE, SYNC, RESTORE))
    tombstoned = Revision.objects.filter(kind=Revision.Kind.TOMBSTONE).values("subject")
    return list(own.exclude(subject__in=tombstoned).values_list("subject", flat=True).distinct())
