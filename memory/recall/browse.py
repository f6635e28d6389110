"""Lists memories for the owner, with any status and any filter, with or without a query.

A query finds the best matches by meaning and keywords, and then every other memory that holds all of its words.
"""

from dataclasses import dataclass, field, replace

from django.db.models import Q, QuerySet

from memory.core.errors import InvalidInput
from memory.core.limits import MAX_BULK, MAX_PAGE, MAX_RESULTS
from memory.core.storable import storable
from memory.core.vocabulary import MemoryType, Status
from memory.jobs import priority
from memory.models import Memory, WorkEntry
from memory.recall import listing, notices, work
from memory.recall.listing import MemoryKind, Selection
from memory.recall.search import Recall, Search
from memory.scopes.resolve import View
from memory.validation import clean_text

MAX_WORDS = 8
_BEFORE_ALL = "9" * 15  # A cursor that every row comes after.


@dataclass(frozen=True)
class Browsed:
    memories: list[Memory]
    total: int
    next_cursor: str | None = None
    notice: str = ""
    is_total_known: bool = True


@dataclass(frozen=True)
class Brief:
    """Holds what decides which bulk changes fit a memory."""

    id: str
    kind: MemoryKind
    scope: str
    status: str
    pinned: bool


@dataclass(frozen=True)
class _Found:
    first: list[Memory]
    rest: QuerySet[Memory]  # The others that hold every word. Reading it scans the text of all that pass the filters.
    is_cut: bool = False  # The ranking had more than it may return.
    notices: list[str] = field(default_factory=list)


def browse(*, view: View, selection: Selection, query: str, limit: int, cursor: str = "") -> Browsed:
    if not query.strip():
        page = listing.page(view=view, selection=selection, limit=limit, cursor=cursor)
        total = listing.matching(view, selection).count() + listing.matching_work(view, selection).count()
        return Browsed(page.memories, total, page.next_cursor, view.notice)
    found = _search(view, selection, query)
    notice = " ".join(found.notices)
    if found.is_cut and not cursor:  # A scan would slow every keystroke, so it waits for the second page.
        return Browsed(found.first, len(found.first), _BEFORE_ALL, notice, is_total_known=False)
    size = min(max(limit, 1), MAX_PAGE) if cursor else MAX_RESULTS
    later = found.rest.filter(row__lt=listing.place_in(cursor or _BEFORE_ALL)[0])
    more = list(later.select_related("scope").order_by("-row")[: size + 1])
    next_cursor = listing.cursor_after(more[size - 1]) if len(more) > size else None
    total = len(found.first) + (found.rest.count() if cursor or next_cursor else len(more))
    return Browsed(more[:size] if cursor else _interleaved(found.first, more[:size], query), total, next_cursor, notice)


def everything(*, view: View, selection: Selection, query: str) -> list[Brief]:
    """Return what all the pages of `browse` would list."""
    if query.strip():
        found = _search(view, selection, query)
        first, rest = found.first, found.rest
    else:
        first = [work.as_memory(entry) for entry in listing.matching_work(view, selection)]
        rest = listing.matching(view, selection)
    stored = rest.only("id", "path", "scope_id", "status", "pinned")[: MAX_BULK + 1]
    if len(memories := [*first, *stored]) > MAX_BULK:
        raise InvalidInput(f"Over {MAX_BULK:,} memories match, which is more than one change takes.", "Add a filter.")
    return [
        Brief(each.id, MemoryKind.of(each), view.scopes[each.scope_id].name, each.status, each.pinned)
        for each in memories
    ]


def _search(view: View, selection: Selection, query: str) -> _Found:
    query, matches = clean_text(query, field="query"), listing.matching(view, selection)
    has_words = Q(*(Q(content__icontains=word) for word in _words(query)))
    of_work = _work_matching(listing.matching_work(view, selection), query, has_words)
    # Retired memories are not in the indexes.
    if selection.kind == MemoryKind.WORK or selection.status not in (Status.ACTIVE, None):
        return _Found(of_work, matches.filter(has_words))
    recall = _ranked(view, selection, matches, query)
    is_cut = len(recall.hits) >= MAX_RESULTS
    rest = matches.filter(has_words) if is_cut or not selection.status else matches.none()
    if not recall.is_confident and (of_work or rest.exists()):
        return _Found(of_work, matches.filter(has_words))  # Guesses are of no use beside real matches.
    ranked = [hit.memory for hit in recall.hits]
    remarks = [*filter(None, [view.notice]), *notices.about_index(), *recall.notices]
    rest = rest.exclude(row__in=[memory.row for memory in ranked])
    return _Found(ranked + of_work, rest, is_cut and bool(selection.status), remarks)


def _ranked(view: View, selection: Selection, matches: QuerySet[Memory], query: str) -> Recall:
    wanted = selection.as_filter(view)
    if not replace(selection, status=Status.ACTIVE).is_indexed:
        # Naming the types tells the search that the filter is narrow, so that it skips no word as too common.
        wanted = replace(wanted, types=wanted.types or list(MemoryType), rows=matches.values_list("row", flat=True))
    with priority.caller_waiting():
        return Search(view, MAX_RESULTS, keep_duplicates=True, as_you_type=True).run(query, wanted)


def _work_matching(entries: QuerySet[WorkEntry], query: str, has_words: Q) -> list[Memory]:
    best = [hit.memory for hit in work.matching(entries, query)]
    others = entries.filter(has_words).exclude(id__in=[memory.id for memory in best]).order_by("-row")
    return [*best, *map(work.as_memory, others)]


def _interleaved(ranked: list[Memory], scanned: list[Memory], query: str) -> list[Memory]:
    """Put the scanned memories ahead of the ranked ones that match less fully."""
    words = [word.casefold() for word in _words(query)]
    full = (place for place, each in enumerate(ranked, 1) if all(word in each.content.casefold() for word in words))
    place = max(full, default=0)
    return [*ranked[:place], *scanned, *ranked[place:]]


def _words(query: str) -> list[str]:
    return [word[:200] for word in storable(query).split()[:MAX_WORDS]]
