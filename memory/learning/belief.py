"""How sure Helix is of a memory, and what a repeat or a correction does to it. Pure functions of states."""

from dataclasses import replace
from datetime import datetime

from memory.core.vocabulary import MemoryType, Relation, Status
from memory.history.state import Link, MemoryState, Origin

SAID_BY_USER = 0.9
INFERRED_BY_AGENT = 0.8
# Each new witness closes this share of the gap to certainty.
WITNESS_GAIN = 0.3
MAX_CONFIDENCE = 0.99
MAX_ORIGINS = 32
EDIT = "edit"  # The extractor named in the provenance of a rewording.
NEAR_MISS = "near miss"  # And in that of a possible correction that the gate would have dropped.
IMPORTANCE = {
    MemoryType.IDENTITY: 0.8,
    MemoryType.DECISION: 0.8,
    MemoryType.PROJECT: 0.7,
    MemoryType.CONVENTION: 0.7,
    MemoryType.PREFERENCE: 0.7,
    MemoryType.PROCEDURE: 0.6,
    MemoryType.ENTITY: 0.5,
    MemoryType.FACT: 0.5,
    MemoryType.SNIPPET: 0.4,
    MemoryType.EPISODE: 0.3,
}


def first_confidence(origin: Origin) -> float:
    return SAID_BY_USER if origin.by_user else INFERRED_BY_AGENT


def repeated(state: MemoryState, origin: Origin) -> MemoryState:
    """The same witness saying it again changes nothing, so a retry or a loop cannot raise confidence."""
    witnesses = {(known.source, known.agent, known.by_user, known.member) for known in state.origins}
    if state.status != Status.ACTIVE or (origin.source, origin.agent, origin.by_user, origin.member) in witnesses:
        return state
    confidence = max(state.confidence + (1 - state.confidence) * WITNESS_GAIN, first_confidence(origin))
    first, *later = *state.origins, origin
    return replace(
        state,
        origins=(first, *later[1 - MAX_ORIGINS :]),
        confidence=round(min(confidence, MAX_CONFIDENCE), 3),
        valid_from=min(state.valid_from, origin.said_at),
    )


def vouched_for(state: MemoryState, witness: Origin) -> MemoryState:
    """Editing or reviewing a memory makes it that person's word, as of now."""
    earlier = tuple(
        origin for origin in state.origins if (origin.extractor, origin.member) != (witness.extractor, witness.member)
    )
    return replace(state, origins=(*earlier, witness), confidence=max(state.confidence, first_confidence(witness)))


def superseded(old: MemoryState, new: MemoryState, *, agent: str, at: datetime) -> tuple[MemoryState, MemoryState]:
    """The old memory, closed when the new one was said, and the new one, linked to it."""
    closed = replace(old, status=Status.SUPERSEDED, valid_to=max(new.last_said_at, old.valid_from))
    return closed, new.linked(Link(Relation.SUPERSEDES.value, old.id, agent, at))


def flagged(old: MemoryState, new: MemoryState, *, agent: str, at: datetime) -> MemoryState:
    """The new memory, marked as conflicting with the old. Both stay active until the owner settles it."""
    return new.linked(Link(Relation.CONTRADICTS.value, old.id, agent, at))


def unlinked(one: MemoryState, other: MemoryState, relation: Relation) -> tuple[MemoryState, MemoryState]:
    """Both, without that relation between them in either direction."""
    return one.unlinked(relation, other.id), other.unlinked(relation, one.id)
