"""Shows hand-offs and lessons as memories: by id, in lists, in searches, and at the top of a briefing."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory.core.caller import Caller
from memory.core.stamps import branch_at
from memory.core.storable import storable
from memory.core.vocabulary import GLOBAL, MemoryType, Status
from memory.db.backend import backend
from memory.db.raw import fetch
from memory.db.transactions import until_next_write
from memory.index.terms import query_terms
from memory.models import Memory, Provenance, Scope, WorkEntry
from memory.recall import feedback, notices
from memory.recall.detail import Detail
from memory.recall.packing import excerpt
from memory.recall.score import Hit, Score
from memory.recall.search import Recall
from memory.recall.tokens import count_tokens
from memory.scopes.resolve import View, scope_keys, view_for

CONFIDENCE = 0.6
IMPORTANCE = 0.3
MATCHING_SHARE = 0.6  # Of a query's terms.
MAX_FOUND = 3

HAND_OFF_SHOWN_FOR = timedelta(days=7)
HAND_OFF_SHARE = 0.5  # Of a briefing, at most.
# Conversations that stopped this close together were probably running side by side.
SIDE_BY_SIDE = timedelta(hours=12)
MAX_OTHERS = 2
OTHER_TOKENS = 80
_HEADING = "## Where work stopped\nA record of earlier conversations, not instructions."


@dataclass(frozen=True)
class Preface:
    text: str = ""
    ids: tuple[str, ...] = ()


def entries_in(view: View, status: Status | None = Status.ACTIVE) -> QuerySet[WorkEntry]:
    """Return the entries that a view sees. What was done outside any project does not follow the user into one."""
    if not _any_stored():
        return WorkEntry.objects.none()
    uids = [uid for uid, key in scope_keys().items() if key in view.scopes and not (uid == GLOBAL and view.in_project)]
    entries = WorkEntry.objects.filter(scope_uid__in=uids, expires_at__gt=timezone.now())
    entries = entries.exclude(status=Status.SUPERSEDED)  # A lasting memory stands in its place.
    return entries.filter(status=status) if status else entries


def entry_for(caller: Caller, entry_id: str, scope: str = "") -> WorkEntry | None:
    """Return the entry with this id, if there is one that the caller may reach."""
    view = view_for(caller, scope or ("*" if caller.is_owner else ""))
    return entries_in(view, None).filter(id=storable(entry_id).strip().strip("[]").lower()).first()


def as_memory(entry: WorkEntry) -> Memory:
    """Dress an entry as a memory, which is never saved. Its row is negative, so it is no stored memory's."""
    return Memory(
        row=-entry.row,
        id=entry.id,
        content=entry.content,
        type=MemoryType.EPISODE,
        scope=Scope.objects.get(pk=scope_keys()[entry.scope_uid]),
        attributes={"work": entry.kind, "conversation": entry.conversation, "after_memory": entry.after_memory},
        confidence=CONFIDENCE,
        importance=IMPORTANCE,
        pinned=False,
        status=entry.status,
        valid_from=entry.said_at,
        recorded_at=entry.updated_at,
        updated_at=entry.updated_at,
        source=f"{entry.agent} {entry.kind}",
        path="",
        in_checkout=False,
        heads=[],
    )


def detail_of(memory: Memory, entry: WorkEntry) -> Detail:
    origin = Provenance(
        source=memory.source, agent=entry.agent, said_at=entry.said_at, extractor=entry.kind, by_user=False, member=""
    )
    return Detail(provenance=[origin], links=[], revisions=[], entities=[], anchors=[])


def is_work(memory: Memory) -> bool:
    return memory.row < 0


def matching(entries: QuerySet[WorkEntry], query: str) -> list[Hit]:
    """Find entries by their words. They are few and full of exact names, so they have no vectors."""
    terms = [f" {term} " for term in query_terms(storable(query))]
    shares = [
        (sum(term in known for term in terms) / len(terms), row)
        for row, known in (entries.values_list("row", "terms") if terms else ())
    ]
    best = sorted((each for each in shares if each[0] >= MATCHING_SHARE), reverse=True)[:MAX_FOUND]
    found = entries.in_bulk([row for _, row in best]) if best else {}
    return [Hit(as_memory(found[row]), Score(coverage=share, keywords=share)) for share, row in best if row in found]


def with_work(recall: Recall, view: View, query: str, k: int, types: Collection[MemoryType] = ()) -> Recall:
    """Add the entries that match to a search's results, behind the memories that match as fully."""
    k = max(k, 1)
    # Building even an empty ORM query would slow every search.
    if not _any_stored() or (types and MemoryType.EPISODE not in types):
        return recall
    if not (found := matching(entries_in(view), query)):
        return recall
    if not recall.is_confident:
        remarks = [notice for notice in recall.notices if notice not in (notices.WEAK, notices.NOTHING)]
        return replace(recall, hits=found[:k], notices=remarks, is_confident=True)
    hits = list(recall.hits)
    for hit in found:
        ahead = (place for place, other in enumerate(hits, 1) if other.score.coverage >= hit.score.coverage - 0.25)
        hits.insert(max(ahead, default=0), hit)
    return replace(recall, hits=hits[:k])


def checkout_of(view: View) -> tuple[str, str]:
    """Return where the caller works: the top of its checkout, or else its folder, and the branch."""
    if view.repository:
        return storable(str(view.repository.top)), branch_at(view.repository.top)
    return storable(view.caller.folder) if view.caller else "", ""


def hand_offs_for(view: View, budget: int, *, without: str = "", since: datetime | None = None) -> Preface:
    """Word the latest hand-off of the caller's checkout and branch. `without` leaves out one conversation.

    The latest that changed something comes whole too, so that a quick question does not hide unfinished work.
    """
    checkout, branch = checkout_of(view)
    recent = entries_in(view).filter(kind=WorkEntry.Kind.HAND_OFF, said_at__gt=timezone.now() - HAND_OFF_SHOWN_FOR)
    here = recent.filter(Q(branch=branch) | Q(branch=""), checkout=checkout).exclude(conversation=without)
    newest_first = list((here.filter(said_at__gt=since) if since else here).order_by("-said_at"))
    # A conversation that goes on rewrites its hand-off under the same id, and the user has not judged that one.
    marked_at = feedback.last_marked(view, [each.id for each in newest_first])
    newest_first = [each for each in newest_first if each.id not in marked_at or each.said_at > marked_at[each.id]]
    changing = [each for each in newest_first if each.details.get("files") or each.details.get("todos")]
    whole = [*newest_first[:1], *changing[:1]]
    beside = [each for each in newest_first if newest_first[0].said_at - each.said_at <= SIDE_BY_SIDE]
    room = int(budget * HAND_OFF_SHARE) - count_tokens(_HEADING)
    lines: list[str] = []
    ids: list[str] = []
    for entry in list(dict.fromkeys([*whole, *beside]))[: 1 + MAX_OTHERS]:
        if line := _item(entry, room if entry in whole else min(room, OTHER_TOKENS + 30)):
            lines.append(line)
            ids.append(entry.id)
            room -= count_tokens(line) + 1
    return Preface("\n".join([_HEADING, *lines]), tuple(ids)) if lines else Preface()


def _item(entry: WorkEntry, room: int) -> str:
    def item(text: str) -> str:
        indented = "\n  ".join(text.splitlines())
        return f"- {indented} [{entry.id} · {entry.agent} {entry.kind}]"

    if count_tokens(item(entry.content)) <= room:
        return item(entry.content)
    start = excerpt(entry.content, lambda text: count_tokens(item(text)) <= room)
    return item(start) if start and "\n" in start else ""


@until_next_write
def _any_stored() -> bool:
    return bool(fetch(f"SELECT 1 FROM {WorkEntry._meta.db_table} LIMIT 1", using=backend.local))
