"""Lets the user keep, forget and erase hand-offs and lessons, which are in no version of the history."""

from collections.abc import Collection, Sequence

from django.db import transaction

from memory.core import runtime
from memory.core.caller import Caller
from memory.core.errors import NotFound
from memory.core.vocabulary import MemoryType, Status
from memory.history.commits import commit
from memory.history.state import MemoryState, Origin
from memory.learning import drafts
from memory.models import Memory, Revision, WorkEntry
from memory.recall.work import as_memory, entry_for
from memory.services import reply_log
from memory.work import entries, lessons, live
from memory.work.quotations import Quotations


class PurgedWordings(set[str]):
    """Holds what purged memories said, from their purge until the entries that quote them are erased."""


def sorted_out(caller: Caller, ids: Sequence[str], scope: str = "") -> tuple[list[WorkEntry], list[str]]:
    """Split ids into the entries that they name, and the rest."""
    found = {each: entry_for(caller, each, scope) for each in ids}
    return [entry for entry in found.values() if entry], [each for each, entry in found.items() if not entry]


def keep(*, caller: Caller, entry_id: str) -> int:
    """Make an entry a lasting memory with the same id, and return the version that undoes it.

    A lesson becomes a procedure, and a hand-off an episode.
    """
    if (entry := entry_for(caller, entry_id)) is None:
        raise NotFound("`id` names no hand-off or lesson.", "`helix work` lists them.")
    shown = as_memory(entry)
    if entry.kind == WorkEntry.Kind.LESSON:
        draft = lessons.procedure_of(caller, entry, shown.scope)
    else:
        origin = Origin.of(caller, shown.source, entry.said_at, entry.kind, by_user=False)
        draft = drafts.Draft(entry.content, MemoryType.EPISODE, shown.scope, origin)
    with commit(actor=caller.agent, action=f"keep {entry.kind}") as change:
        change.put(drafts.new_state(draft, entry.id, change.at))
    entries.set_aside(entry)
    return change.version


def set_status(found: Collection[WorkEntry], status: Status) -> list[str]:
    if found:
        entries.set_status(found, status)
    if status != Status.ACTIVE:
        _start_over(found)
    return [entry.id for entry in found]


def wordings_of(ids: Collection[str]) -> set[str]:
    revisions = Revision.objects.filter(subject__in=ids, kind=Revision.Kind.MEMORY).exclude(payload="")
    logged = {MemoryState.from_payload(payload).content for payload in revisions.values_list("payload", flat=True)}
    # In a damaged store, a memory's row may be all that is left of it.
    return logged | set(Memory.objects.filter(id__in=ids).values_list("content", flat=True))


def wordings_if_kept(found: Collection[WorkEntry]) -> set[str]:
    """Return what these say as memories. A keep that was undone leaves a forgotten memory with those words."""
    return {entry.details["procedure"] if entry.kind == WorkEntry.Kind.LESSON else entry.content for entry in found}


def on_erasing(ids: list[str], **_: object) -> None:
    """Collect the wordings while they can be read, whether the purge was made here or merged in."""
    wordings = wordings_of(ids)
    transaction.on_commit(lambda: runtime.get(PurgedWordings).update(wordings))


def erase(found: Collection[WorkEntry] = ()) -> list[str]:
    """Delete these entries, and the entries and logged replies that quote a purged memory. Returns the entries' ids."""
    entries.drop_orphans()
    pending = runtime.get(PurgedWordings)
    wordings = pending.copy()
    if not (found or wordings):
        return []
    quotations = Quotations(wordings)
    every = WorkEntry.objects.all() if wordings else ()
    going = {*found, *(entry for entry in every if quotations.are_in((entry.content, entry.details)))}
    if wordings:
        reply_log.erase_quoting(quotations)
    entries.delete(going)
    _start_over(going)
    live.start_over(lambda conversation: quotations.are_in(vars(conversation.notebook.progress)))
    pending.difference_update(wordings)
    return [entry.id for entry in going if entry.status != Status.SUPERSEDED]


def _start_over(found: Collection[WorkEntry]) -> None:
    conversations = {entry.conversation for entry in found if entry.kind == WorkEntry.Kind.HAND_OFF}
    live.start_over(lambda conversation: conversation.key in conversations)
