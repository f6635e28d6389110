"""Lets the user keep, forget and erase hand-offs and lessons, which are in no version of the history."""

from collections.abc import Collection, Sequence

from memory.core.caller import Caller
from memory.core.errors import NotFound
from memory.core.vocabulary import MemoryType, Status
from memory.history.commits import commit
from memory.history.state import Origin
from memory.learning import drafts
from memory.models import WorkEntry
from memory.recall.work import as_memory, entry_for
from memory.work import entries, lessons, live


def sorted_out(caller: Caller, ids: Sequence[str], scope: str = "") -> tuple[list[WorkEntry], list[str]]:
    """Split ids into the entries that they name, and the rest."""
    found = {each: entry_for(caller, each, scope) for each in ids}
    return [entry for entry in found.values() if entry], [each for each, entry in found.items() if not entry]


def keep(*, caller: Caller, entry_id: str) -> str:
    """Make an entry a lasting memory with the same id: a lesson becomes a procedure, and a hand-off an episode."""
    if (entry := entry_for(caller, entry_id)) is None:
        raise NotFound("`id` names no hand-off or lesson.", "`helix work` lists them.")
    shown = as_memory(entry)
    if entry.kind == WorkEntry.Kind.LESSON:
        return lessons.promote(caller, entry, shown.scope).id
    origin = Origin.of(caller, shown.source, entry.said_at, entry.kind, by_user=False)
    with commit(actor=caller.agent, action="keep hand-off") as change:
        draft = drafts.Draft(entry.content, MemoryType.EPISODE, shown.scope, origin)
        change.put(drafts.new_state(draft, entry.id, change.at))
    entries.delete([entry])
    return entry.id


def set_status(found: Collection[WorkEntry], status: Status) -> list[str]:
    if found:
        entries.set_status(found, status)
    if status != Status.ACTIVE:
        _start_over(found)
    return [entry.id for entry in found]


def erase(found: Collection[WorkEntry], wordings: Collection[str]) -> list[str]:
    """Delete these entries, and those that quote a purged memory. Returns the ids of both."""
    quotations = entries.quotations_of(wordings)
    every = WorkEntry.objects.all() if quotations else ()
    going = {*found, *(entry for entry in every if entries.quotes((entry.content, entry.details), quotations))}
    entries.delete(going)
    _start_over(going)
    live.start_over(lambda conversation: entries.quotes(vars(conversation.notebook.progress), quotations))
    return [entry.id for entry in going]


def _start_over(found: Collection[WorkEntry]) -> None:
    conversations = {entry.conversation for entry in found if entry.kind == WorkEntry.Kind.HAND_OFF}
    live.start_over(lambda conversation: conversation.key in conversations)
