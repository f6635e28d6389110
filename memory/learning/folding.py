"""Folds two duplicate memories into one. It is pure, so every copy that folds the same pair gets the same result."""

from dataclasses import replace
from datetime import datetime

from memory.core.vocabulary import MemoryType, Status
from memory.history.state import MemoryState
from memory.learning import belief, packages


def folded(kept: MemoryState, gone: MemoryState, *, at: datetime) -> tuple[MemoryState, MemoryState]:
    """Return the survivor, with all that either had, and the duplicate, which now only points to it.

    The id that survives is a matter of chance, so the wording is chosen on its merits. The other wording stays with the
    folded memory, where an exact duplicate of it is still recognised.
    """
    best, other = sorted((kept, gone), key=lambda state: (not state.pinned, not state.by_user, state.valid_from))
    confirmed = best
    for origin in other.origins:
        confirmed = belief.repeated(confirmed, origin)
    first, *later = sorted(dict.fromkeys(best.origins + other.origins), key=lambda origin: origin.said_at)
    survivor = replace(
        kept,
        content=best.content,
        type=other.type if best.type == MemoryType.FACT else best.type,
        origins=(first, *later[1 - belief.MAX_ORIGINS :]),
        valid_from=min(best.valid_from, other.valid_from),
        confidence=max(confirmed.confidence, other.confidence),
        importance=max(best.importance, other.importance),
        pinned=best.pinned,
        attributes=other.attributes | best.attributes,
        links=(),
    )
    survivor = packages.widened(packages.widened(survivor, best.attributes), other.attributes)
    for link in kept.links + gone.links:
        if link.target not in (kept.id, gone.id):
            survivor = survivor.linked(link)
    closed = replace(gone, status=Status.SUPERSEDED, valid_to=at, folded_into=kept.id, pinned=False, links=())
    return survivor, replace(closed, content=other.content)


def redirected(state: MemoryState, old_target: str, new_target: str) -> MemoryState:
    moved = replace(state, links=())
    for link in state.links:
        moved = moved.linked(replace(link, target=new_target) if link.target == old_target else link)
    return moved
