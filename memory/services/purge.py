"""Purges memories for good: the one change that cannot be undone."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from memory.core import runtime, signals
from memory.core.caller import Caller
from memory.core.errors import Forbidden, explain
from memory.core.fingerprints import fingerprint
from memory.core.phrasing import counted
from memory.core.vocabulary import Status
from memory.db.backend import backend
from memory.db.bulk import among
from memory.history.commits import commit, current_version
from memory.history.folds import with_folded
from memory.history.timeline import batches
from memory.index import rebuild
from memory.jobs import tasks
from memory.models import Memory, WorkEntry
from memory.services import curate, slices, work
from memory.work.quotations import Quotations

logger = logging.getLogger(__name__)

MAX_NAMED = 20
IN_POSTGRES = (
    "The database server's free pages, write-ahead log and backups, until its administrator renews them; "
    "other members' exports, until their daemons next run; "
    "and their hand-offs and lessons that quote it, until they purge those or they expire."
)


@dataclass(frozen=True)
class Purged:
    ids: list[str]  # With the duplicates that had been folded into them, and the hand-offs that quoted them.
    version: int
    remaining: list[str]  # Each says where a copy still is.


@dataclass(frozen=True)
class PurgePreview:
    ids: list[str]  # As the purge would return them.
    erased: list[str]  # Each says what else would go, besides the memories that were named and their history.
    remaining: list[str]  # Each says where a copy would stay.


class AlreadyErased(set[str]):
    """Holds the purged ids whose copies a team member erased at once, until it has followed the log past them."""


def preview(*, caller: Caller, ids: Sequence[str], scope: str = "") -> PurgePreview:
    _require_owner(caller)
    entries, memories = curate.sorted_out(caller, ids, scope)
    named = {memory.id for memory in memories}
    purged_ids = with_folded(named)
    wordings = _wordings_of(purged_ids)
    quotations = Quotations(wordings)
    others = WorkEntry.objects.exclude(id__in=among(each.id for each in entries)).exclude(status=Status.SUPERSEDED)
    quoting = [each.id for each in (others if wordings else ()) if quotations.are_in((each.content, each.details))]
    every_id = [*purged_ids, *(entry.id for entry in entries), *quoting]
    erased = []
    if folded := len(purged_ids) - len(named):
        erased.append(f"{counted(folded, 'duplicate')} that Helix had folded in.")
    if quoting:
        erased.append(f"{counted(len(quoting), 'hand-off or lesson', 'hand-offs or lessons')} with the same words.")
    erased.append("Every mention in the logs of what agents asked and were told.")
    erased += [line for _, lines in signals.previewing_purge.send(Memory, ids=every_id) for line in lines or ()]
    remaining = [*_exact_duplicates(wordings | work.wordings_if_kept(entries), besides=purged_ids)]
    return PurgePreview(every_id, erased, [*remaining, IN_POSTGRES] if backend.is_team and purged_ids else remaining)


def purge(*, caller: Caller, ids: Sequence[str], scope: str = "") -> Purged:
    _require_owner(caller)
    with commit(actor=caller.agent, action="purge") as change:
        entries, memories = curate.sorted_out(caller, ids, scope)
        purged_ids = with_folded([memory.id for memory in memories])
        wordings = _wordings_of(purged_ids)
        for batch in batches(purged_ids):
            change.purge(batch)
        slices.remove_from_queue(wordings)
    every_id = [*purged_ids, *work.erase(entries)]
    duplicates = [*_exact_duplicates(wordings | work.wordings_if_kept(entries))]
    if not purged_ids:  # Hand-offs and lessons are in no version, and never left this home.
        return Purged(every_id, current_version(), [*duplicates, *erase_own_copies(every_id)])
    return Purged(every_id, change.version, [*duplicates, *erase_copies(every_id)])


def erase_copies(ids: list[str]) -> list[str]:
    """Erase the copies of purged memories, and return where any remain.

    Call it once the tombstones are committed, whether made here or merged in.
    """
    remaining = erase_own_copies(ids)
    if not backend.is_team:
        return remaining
    if not remaining:
        runtime.get(AlreadyErased).update(ids)
    return [*remaining, IN_POSTGRES]


def erase_own_copies(ids: list[str]) -> list[str]:
    """Erase the copies in this home's files and memory. Each member of a team does this for itself."""
    ids = [*ids, *work.erase()]
    tasks.drop_finished()  # An import's preview may hold the text.
    # Before, so that a backup taken by a receiver is clean; and after, for what the receivers delete from the store.
    _compact()
    return [*_notify_other_apps(ids), *_compact()]


def _require_owner(caller: Caller) -> None:
    if not caller.is_owner:
        raise Forbidden("Only the owner can purge.", "Use memory_forget, or ask the user to run `helix purge`.")


def _wordings_of(ids: list[str]) -> set[str]:
    return {text for batch in batches(ids) for text in work.wordings_of(batch)}


def _exact_duplicates(wordings: set[str], besides: Sequence[str] = ()) -> Iterator[str]:
    others = Memory.objects.exclude(id__in=among(besides)).select_related("scope")
    same = (each for batch in batches(map(fingerprint, wordings)) for each in others.filter(fingerprint__in=batch))
    for duplicate in islice(same, MAX_NAMED):
        yield f"Memory {duplicate.id} ({duplicate.status}, in {duplicate.scope.name}) has the same text. Purge it too."


def _compact() -> list[str]:
    try:
        rebuild.compact()
    except Exception as error:
        logger.exception("compaction after a purge failed")
        return [f"The store's write-ahead log and keyword index, until the next compaction. {explain(error)}"]
    return []


def _notify_other_apps(ids: list[str]) -> Iterator[str]:
    """Ask the other apps to erase their copies, and yield a line for each that could not be erased.

    A receiver returns such a line, or several.
    """
    for _, answer in signals.purged.send_robust(Memory, ids=ids):
        if isinstance(answer, Exception):
            yield f"Backups or synced copies may still hold it. {explain(answer)}"
        elif answer:
            yield from [answer] if isinstance(answer, str) else answer
