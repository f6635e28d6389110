"""Replaces the store's contents with another copy's log, keeping its versions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django.db import IntegrityError

from memory.db.backend import backend
from memory.db.bulk import insert_rows
from memory.db.raw import fetch
from memory.history import timeline
from memory.history.commits import Change
from memory.history.hashing import RevisionRecord, commit_hash
from memory.index import rebuild
from memory.models import Commit, Memory, Revision, Scope, Unembedded
from memory.replication.admission import BadRevision, redacted_label
from memory.replication.union import Union

MAX_POSITION = 2**40
MAX_ACTION_CHARS = 40


def empty_store(change: Change) -> dict[str, list[RevisionRecord]]:
    """Drop every memory, scope and version. Return the tombstones, which the caller must log again."""
    tombstones = defaultdict(list)
    for values in Revision.objects.filter(kind=Revision.Kind.TOMBSTONE).values_list(*timeline.RECORD_FIELDS):
        tombstone = RevisionRecord(*values)
        tombstones[tombstone.subject].append(tombstone)
    fields = Memory._meta.get_fields(include_hidden=True)
    dependents: list[Any] = [each.related_model for each in fields if each.auto_created and not each.concrete]
    # The ORM would load every row in order to cascade.
    for model in (*dependents, Unembedded, Memory, Revision, Commit):
        fetch(f"DELETE FROM {model._meta.db_table}")
    Scope.objects.all().delete()
    rebuild.restart_all()
    change.follow_log()
    return tombstones


class ImportedLog:
    """Writes another copy's log under its own version numbers.

    Whatever has no place in that log, such as a redacted restatement, goes into `change`, which follows it.
    """

    def __init__(self, change: Change, last_version: int, last_position: int) -> None:
        if not 0 <= last_position < MAX_POSITION:
            raise _broken()
        self.change, self.last_version = change, last_version
        change.version = last_version + 1
        backend.number_rows_after(Revision, last_position)

    def add(self, unions: Iterable[Union], places: Mapping[str, tuple[int, int]]) -> None:
        """Store new revisions under their original versions.

        `places` has the version and the position of each revision that the other log holds.
        """
        rows, unplaced = [], []
        for union in unions:
            for revision in union.new:
                if revision.id not in places:
                    unplaced.append(revision)
                    continue
                version, position = places[revision.id]
                if not 0 < version <= self.last_version:
                    raise _broken()
                rows.append({**vars(revision), "commit_id": version, "row": position})
                # An import in the log tells `verify` that a payload before it may have been withheld.
                if revision.is_erased and not union.merged.is_purged:
                    self.change.is_kept_empty = True
        try:
            insert_rows(Revision, rows)
        except IntegrityError:
            raise _broken() from None
        self.change.append(unplaced)

    def close(self, versions: Iterable[tuple[int, datetime, str, str]], head: str) -> None:
        """Store the log's versions, and refuse a log that does not lead to `head`.

        A secret in an actor's name is redacted, and the chain recomputed.
        """
        theirs = ours = ""
        expected = 0
        for batch in timeline.batches(versions):
            revisions, rows = _revisions_by_version(batch[0][0], batch[-1][0]), []
            for version, at, actor, action in batch:
                expected += 1
                if version != expected:
                    raise _broken()
                ids = revisions[version]
                theirs = commit_hash(previous=theirs, version=version, at=at, actor=actor, action=action, revisions=ids)
                actor, action = redacted_label(actor), redacted_label(action)[:MAX_ACTION_CHARS]
                ours = commit_hash(previous=ours, version=version, at=at, actor=actor, action=action, revisions=ids)
                described = {"version": version, "at": at, "actor": actor, "action": action}
                rows.append({**described, "size": len(ids), "hash": ours, "member": self.change.member})
            insert_rows(Commit, rows)
        if (theirs, expected) != (head, self.last_version):
            raise _broken()
        self.change.follow_log()


def _revisions_by_version(first: int, last: int) -> dict[int, list[str]]:
    found = defaultdict(list)
    revisions = Revision.objects.filter(commit_id__gte=first, commit_id__lte=last).order_by("commit_id", "row")
    for version, revision_id in revisions.values_list("commit_id", "id").iterator():
        found[version].append(revision_id)
    return found


def _broken() -> BadRevision:
    return BadRevision("its log does not lead to the head in its manifest")
