"""Lists memories for the owner, with any status and any filter, with or without a query."""

from dataclasses import dataclass

from memory.core.limits import MAX_RESULTS
from memory.core.storable import storable
from memory.core.vocabulary import Status
from memory.models import Memory
from memory.recall import listing
from memory.recall.search import search
from memory.scopes.resolve import View


@dataclass(frozen=True)
class Browsed:
    memories: list[Memory]
    total: int
    next_cursor: str | None = None
    notice: str = ""


def browse(*, view: View, selection: listing.Selection, query: str, limit: int, cursor: str = "") -> Browsed:
    matches = listing.matching(view, selection)
    if not query.strip():
        found = listing.page(view=view, selection=selection, limit=limit, cursor=cursor)
        return Browsed(found.memories, matches.count(), found.next_cursor)
    if selection.status == Status.ACTIVE:
        recall = search(
            view=view, query=query, k=MAX_RESULTS, types=selection.types, keep_duplicates=True, as_you_type=True
        )
        kept = set(matches.filter(row__in=[hit.memory.row for hit in recall.hits]).values_list("row", flat=True))
        memories = [hit.memory for hit in recall.hits if hit.memory.row in kept]
        return Browsed(memories, len(memories), notice=" ".join(recall.notices))
    # Retired memories are not in the indexes, so their text is scanned.
    for word in storable(query).split()[:8]:
        matches = matches.filter(content__icontains=word[:200])
    memories = list(matches.select_related("scope").order_by("-row")[:MAX_RESULTS])
    return Browsed(memories, len(memories))
