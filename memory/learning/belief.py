"""Works out a memory's confidence, and what a duplicate or a correction does to its state. The functions are pure."""

from dataclasses import replace
from datetime import datetime

from memory.core.vocabulary import MemoryType, Relation, Status
from memory.history.state import Link, MemoryState, Origin

SAID_BY_USER = 0.9
INFERRED_BY_AGENT = 0.8
# Each new speaker closes this share of the gap to certainty.
CONFIRMATION_GAIN = 0.3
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
    """Add provenance to a memory that was said again, and raise its confidence.

    The same speaker saying it again changes nothing, so a retry or a loop cannot raise confidence.
    """
    speakers = {(known.source, known.agent, known.by_user, known.member) for known in state.origins}
    if state.status != Status.ACTIVE or (origin.source, origin.agent, origin.by_user, origin.member) in speakers:
        return state
    confidence = max(state.confidence + (1 - state.confidence) * CONFIRMATION_GAIN, first_confidence(origin))
    first, *later = *state.origins, origin
    return replace(
        state,
        origins=(first, *later[1 - MAX_ORIGINS :]),
        confidence=round(min(confidence, MAX_CONFIDENCE), 3),
        valid_from=min(state.valid_from, origin.said_at),
    )


def confirmed_by(state: MemoryState, confirmation: Origin) -> MemoryState:
    """Record that a person edited or reviewed a memory, which makes it their own statement as of now."""
    earlier = tuple(
        origin
        for origin in state.origins
        if (origin.extractor, origin.member) != (confirmation.extractor, confirmation.member)
    )
    return replace(
        state, origins=(*earlier, confirmation), confidence=max(state.confidence, first_confidence(confirmation))
    )


def superseded(old: MemoryState, new: MemoryState, *, agent: str, at: datetime) -> tuple[MemoryState, MemoryState]:
    """Return the old memory, closed when the new one was said, and the new one, linked to it."""
    closed = replace(old, status=Status.SUPERSEDED, valid_to=max(new.last_said_at, old.valid_from))
    return closed, new.linked(Link(Relation.SUPERSEDES.value, old.id, agent, at))


def flagged(old: MemoryState, new: MemoryState, *, agent: str, at: datetime) -> MemoryState:
    """Return the new memory, marked as conflicting with the old. Both stay active until the owner settles it."""
    return new.linked(Link(Relation.CONTRADICTS.value, old.id, agent, at))


def unlinked(one: MemoryState, other: MemoryState, relation: Relation) -> tuple[MemoryState, MemoryState]:
    """Return both memories without that relation between them in either direction."""
    return one.unlinked(relation, other.id), other.unlinked(relation, one.id)
