"""Builds the indexes again from the text, in steps that survive a restart."""

from dataclasses import fields

from django.db import transaction

from memory.core import wakeup
from memory.db import maintenance
from memory.db.transactions import writing
from memory.index import cache, damage, indexing, keywords, space, vectors
from memory.models import IndexEntry, IndexState, Memory

# Raise it when terms, entities or facets change; each store then rebuilds at its next start. Add a migration with it,
# since only that stops a team's older daemons from writing.
LAYOUT = 2
BATCH = 500


def prepare() -> None:
    """Reset the index cache at start-up, and restart an index with an old layout or no embedding space."""
    cache.unload()
    damage.found().clear()
    if (state := IndexState.get()).layout != LAYOUT or not state.space:
        with writing():  # Read again, since another member's daemon may be starting too.
            if IndexState.get().layout != LAYOUT:
                restart_keywords()
            if not IndexState.get().space:
                space.adopt_own()


def restart_keywords() -> None:
    with writing():
        keywords.create()
        IndexEntry.objects.all().delete()
        IndexState.objects.update(layout=LAYOUT, rebuilt_through=0 if Memory.objects.exists() else None)
        cache.loader().start_over()
        transaction.on_commit(wakeup.wake_worker)


def restart_all() -> None:
    with writing():
        restart_keywords()
        vectors.start_over(IndexState.get().space)


def step() -> bool:
    """Do one batch of any rebuild that is due, and return whether there was one."""
    if damage.Part.KEYWORDS in damage.found():
        restart_keywords()
        damage.found().discard(damage.Part.KEYWORDS)
    if damage.Part.VECTORS in damage.found():
        vectors.start_over(IndexState.get().space)
        damage.found().discard(damage.Part.VECTORS)
    if IndexState.get().rebuilt_through is None:
        return False
    with writing():
        if (through := IndexState.get().rebuilt_through) is None:  # Another member's daemon has just finished it.
            return True
        later = Memory.objects.filter(row__gt=through).order_by("row")
        names = [field.name for field in fields(indexing.Document)]
        documents = [indexing.Document(*values) for values in later.values_list(*names)[:BATCH]]
        indexing.reindex(documents, previous={document.row: document.content for document in documents})
        IndexState.objects.update(rebuilt_through=documents[-1].row if len(documents) == BATCH else None)
    return True


def is_degraded() -> bool:
    return bool(damage.found()) or IndexState.objects.filter(rebuilt_through__isnull=False).exists()


def compact() -> None:
    """Give free pages back to the file system, and leave nothing deleted in the index or the write-ahead log."""
    with writing(), damage.watching(damage.Part.KEYWORDS):
        keywords.compact()
    maintenance.reclaim_space()
