"""Chooses what a briefing offers, best first: notes by importance, use and recency, and references by their role."""

import math
from collections import Counter, defaultdict
from datetime import datetime
from itertools import chain, zip_longest

from django.utils import timezone

from memory.core.vocabulary import MemoryType, Status
from memory.db.bulk import among
from memory.importers import Document, Role
from memory.index.catalog import Filter
from memory.models import Memory
from memory.recall.feedback import SEVERAL
from memory.recall.references import References
from memory.recall.rows import memories_at
from memory.scopes.resolve import View
from memory.stats import usage

SECTIONS = {
    "About the user": (MemoryType.IDENTITY, MemoryType.PREFERENCE),
    "Architecture": (MemoryType.PROJECT, MemoryType.ENTITY),
    "Decisions": (MemoryType.DECISION,),
    "Conventions": (MemoryType.CONVENTION,),
    "Procedures": (MemoryType.PROCEDURE,),
    "Other facts": (MemoryType.FACT,),
}
SECTION_OF = {kind.value: title for title, kinds in SECTIONS.items() for kind in kinds}
# Only the newest are looked at, which keeps the cost level in a very large store.
CONSIDERED_PER_TYPE = 1000

# Added to a note's importance. Recency outweighs the other two together, so that today's note appears tomorrow.
RECENCY, RECENCY_HALF_LIFE_DAYS = 0.8, 7
USE, USE_SATURATES_AT = 0.3, 15
OWN_PROJECT = 0.1

LINES_PER_GUIDE = 3

_GUIDANCE = (MemoryType.CONVENTION, MemoryType.DECISION, MemoryType.PROCEDURE, MemoryType.PROJECT)
_ROLES_IN_ORDER = [Role.RULES, Role.MANIFEST, Role.DECISION, Role.GUIDE, Role.SKILL, Role.DOCUMENT]


def notes(view: View, most: int, not_useful: Counter[str]) -> list[Memory]:
    """Return the best note of each section, so that none is crowded out, and then the best of the rest.

    Those that the user found not useful come after all others.
    """
    recalls, now = usage.most_recalled(CONSIDERED_PER_TYPE), timezone.now()
    ranked = []
    for scope in view.scopes.values():
        for kind in SECTION_OF:
            newest = scope.memories.filter(status=Status.ACTIVE, type=kind, path="").order_by("-row")
            considered = newest.values_list("row", "id", "importance", "confidence", "valid_from")
            for row, memory_id, importance, confidence, said_at in considered[:CONSIDERED_PER_TYPE]:
                is_own = not scope.is_global or kind == MemoryType.IDENTITY
                worth = importance * confidence + _recency(said_at, now) + _use(recalls.get(memory_id, 0))
                ranked.append((-not_useful[memory_id], worth + OWN_PROJECT * is_own, row, SECTION_OF[kind]))
    ranked.sort(reverse=True)
    firsts = set({section: row for marks, _, row, section in reversed(ranked) if not marks}.values())
    rows = sorted((row for _, _, row, _ in ranked), key=lambda row: row not in firsts)
    return _in_order(rows[:most])


def lowered(memories: list[Memory], not_useful: Counter[str]) -> list[Memory]:
    """Put last what the user found not useful, and leave it out after several times."""
    kept = (memory for memory in memories if not_useful[memory.id] < SEVERAL)
    return sorted(kept, key=lambda memory: not_useful[memory.id])


def references(view: View, available: References, most: int) -> list[Memory]:
    """Return passages that the agent does not load: rules for the whole project first, and files in turns.

    A repository's ordinary documents are left to search, since repeating them costs tokens and helps little.
    The user's edits of what the agent does load come before all, since they correct it.
    """
    in_git = [choice for choice in available.choices if choice.scan.in_checkout]
    files = [file for choice in in_git for file in available.files_of(choice).values()]
    offered = [file for file in files if _is_offered(file.document, available, in_checkout=True)]
    ids = [each for file in offered for each in list(file.passages.values())[:most]]
    active = Memory.objects.filter(scope__in=view.scopes, status=Status.ACTIVE, type__in=SECTION_OF, path__gt="")
    unscanned = active.exclude(in_checkout=True, scope__in=available.scanned).values_list("row", flat=True)[
        :CONSIDERED_PER_TYPE
    ]
    rows = {*active.filter(id__in=among(ids)).values_list("row", flat=True), *unscanned}

    by_rank: dict[tuple[bool, int], dict[str, list[Memory]]] = defaultdict(lambda: defaultdict(list))
    for memory in _in_order(sorted(rows)):
        document = available.document_of(memory)
        if _is_offered(document, available, in_checkout=memory.in_checkout):
            is_for_a_part = bool(document.applies_to) or (document.role == Role.MANIFEST and "/" in memory.path)
            of_file = by_rank[is_for_a_part, _ROLES_IN_ORDER.index(document.role)][memory.path]
            if _is_worth_a_line(memory, document, len(of_file)):
                of_file.append(memory)
    turns = (zip_longest(*by_rank[rank].values()) for rank in sorted(by_rank))
    edits = sorted(filter(Filter(view.scopes).admits, available.edits.values()), key=lambda memory: memory.row)
    ordered = [*edits, *(memory for turn in chain.from_iterable(turns) for memory in turn if memory)]
    # Many may repeat a file that the agent loads, so more than fit are looked at.
    return available.unloaded(available.served(ordered[: 10 * most]))[:most]


def searchable_files(available: References) -> list[str]:
    """Name the files and top folders that the agent does not load, those with the most passages first."""
    sizes: Counter[str] = Counter()
    for choice in available.choices:
        for path, file in available.files_of(choice).items():
            if not available.is_loaded(file.document):
                folder, slash, _ = path.partition("/")
                sizes[folder + slash] += len(file.passages)
    return [name for name, size in sizes.most_common() if size]


def _is_offered(document: Document, available: References, *, in_checkout: bool) -> bool:
    return not available.is_loaded(document) and not (in_checkout and document.role == Role.DOCUMENT)


def _is_worth_a_line(memory: Memory, document: Document, already: int) -> bool:
    """A guide or a skill is mostly explanation, so it gives only its first few rules, decisions and procedures."""
    if document.role not in (Role.GUIDE, Role.SKILL):
        return True
    return memory.type in _GUIDANCE and already < LINES_PER_GUIDE


def _recency(said_at: datetime, now: datetime) -> float:
    """It changes by the day, so that a briefing stays the same within one and a client's prompt cache holds."""
    age_days = max((now.date() - said_at.date()).days, 0)
    return RECENCY * math.pow(0.5, age_days / RECENCY_HALF_LIFE_DAYS)


def _use(recalls: int) -> float:
    return USE * math.log1p(min(recalls, USE_SATURATES_AT)) / math.log1p(USE_SATURATES_AT)


def _in_order(rows: list[int]) -> list[Memory]:
    memories = {memory.row: memory for memory in memories_at(rows)}
    return [memories[row] for row in rows if row in memories]
