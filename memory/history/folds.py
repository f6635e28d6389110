"""Finds the duplicates that were folded into a memory. They hold its text, so they are purged with it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from memory.db.bulk import among
from memory.models import Memory


def with_folded(ids: Iterable[str], incoming: Mapping[str, str] | None = None) -> list[str]:
    """Return the ids and every duplicate folded into them, directly or not.

    `incoming` has each `folded_into` that the store may not hold yet.
    """
    incoming, duplicates = incoming or {}, defaultdict(list)
    for memory_id, target in incoming.items():
        duplicates[target].append(memory_id)
    family = dict.fromkeys(ids)
    latest = list(family)
    while latest:
        # The first condition lets the planner use the partial index.
        stored = Memory.objects.filter(folded_into__gt="", folded_into__in=among(latest)).values_list("id", flat=True)
        folded = [memory_id for memory_id in stored if memory_id not in incoming]
        folded += [memory_id for target in latest for memory_id in duplicates[target]]
        latest = [memory_id for memory_id in folded if memory_id not in family]
        family.update(dict.fromkeys(latest))
    return list(family)
