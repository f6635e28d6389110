"""Looks up earlier rulings on a pair of memories. They are read from revisions, so every copy of a strand agrees."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain

from memory.core.vocabulary import Relation
from memory.history.state import MemoryState
from memory.learning.belief import EDIT
from memory.models import Revision

_RULINGS = (Relation.SUPERSEDES, Relation.CONTRADICTS, Relation.COEXISTS_WITH)


def was_ruled_on(one: MemoryState, other: MemoryState) -> bool:
    """Say whether the pair has been ruled on since either was last reworded.

    If both are active all the same, the pair is waiting for review, or someone has overruled the verdict: by keeping
    both, by a restore or by an undo.
    """
    reworded_at = max((said.said_at for said in one.origins + other.origins if said.extractor == EDIT), default=None)
    ruled_at = chain(_rulings(one.id, other.id), _rulings(other.id, one.id))
    return any(reworded_at is None or at >= reworded_at for at in ruled_at)


def are_rival_corrections(one: MemoryState, other: MemoryState) -> bool:
    """Say whether two devices each corrected the same memory without knowing of the other."""
    corrected = {link.target for link in one.links if link.relation == Relation.SUPERSEDES}
    if not any(other.has_link(Relation.SUPERSEDES, target) for target in corrected):
        return False
    return _first_device(one.id) != _first_device(other.id)


def _rulings(subject: str, target: str) -> Iterator[datetime]:
    for revision in Revision.objects.filter(subject=subject, payload__contains=target):
        then = MemoryState.from_payload(revision.payload)
        if then.folded_into == target:
            yield revision.at
        yield from (link.at for link in then.links if link.target == target and link.relation in _RULINGS)


def _first_device(memory_id: str) -> str | None:
    return Revision.objects.filter(subject=memory_id).order_by("at").values_list("device", flat=True).first()
