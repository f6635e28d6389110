"""Lists memories for the owner, with any status and any filter, with or without a query."""

from dataclasses import dataclass

from memory.core.limits import MAX_RESULTS
from memory.core.storable import storable
from memory.core.vocabulary import Status
from memory.models import Memory
from memory.recall import listing, work
from memory.recall.search import search
from memory.scopes.resolve import View


@dataclass(frozen=True)
class Browsed:
    memories: list[Memory]
    total: int
    next_cursor: str | None = None
    notice: str = ""


def browse(*, view: View, selection: listing.Selection, query: str, limit: int, cursor: str = "") -> Browsed:
    matches, entries = listing.matching(view, selection), listing.matching_work(view, selection)
    if not query.strip():
        found = listing.page(view=view, selection=selection, limit=limit, cursor=cursor)
        return Browsed(found.memories, matches.count() + entries.count(), found.next_cursor, view.notice)
    of_work = [hit.memory for hit in work.matching(entries, query)]
    if selection.status == Status.ACTIVE:
        recall = search(
            view=view, query=query, k=MAX_RESULTS, types=selection.types, keep_duplicates=True, as_you_type=True
        )
        kept = set(matches.filter(row__in=[hit.memory.row for hit in recall.hits]).values_list("row", flat=True))
        memories = [hit.memory for hit in recall.hits if hit.memory.row in kept]
        if of_work and not recall.is_confident:
            return Browsed(of_work, len(of_work))
        return Browsed(memories + of_work, len(memories + of_work), notice=" ".join(recall.notices))
    # Retired memories are not in the indexes, so their text is scanned.
    for word in storable(query).split()[:8]:
        matches = matches.filter(content__icontains=word[:200])
    memories = [*matches.select_related("scope").order_by("-row")[:MAX_RESULTS], *of_work]
    return Browsed(memories, len(memories))
