"""A duplicate that was folded into a memory holds its text, so it is purged with it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from memory.db.bulk import among
from memory.models import Memory


def with_folded(ids: Iterable[str], arriving: Mapping[str, str] | None = None) -> list[str]:
    """These, and all that lead to them. `arriving` has each `folded_into` that the store may not hold yet."""
    arriving, duplicates = arriving or {}, defaultdict(list)
    for memory_id, target in arriving.items():
        duplicates[target].append(memory_id)
    family = dict.fromkeys(ids)
    latest = list(family)
    while latest:
        # The first condition lets the planner use the partial index.
        stored = Memory.objects.filter(folded_into__gt="", folded_into__in=among(latest)).values_list("id", flat=True)
        folded = [memory_id for memory_id in stored if memory_id not in arriving]
        folded += [memory_id for target in latest for memory_id in duplicates[target]]
        latest = [memory_id for memory_id in folded if memory_id not in family]
        family.update(dict.fromkeys(latest))
    return list(family)
