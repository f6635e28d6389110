"""Validates revisions written elsewhere, and redacts the state of one that holds a secret."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from pydantic import TypeAdapter

from memory.core.errors import InvalidInput
from memory.core.limits import MAX_LABEL_CHARS, MAX_MEMORY_BYTES
from memory.core.storable import storable, storable_data
from memory.core.vocabulary import GLOBAL
from memory.history.hashing import RevisionRecord
from memory.history.state import Link, MemoryState, Origin, ScopeState, State
from memory.redaction import redact, redact_value

MAX_RELATION_CHARS = 64

_ID = re.compile(r"[0-9a-z]{12}").fullmatch
_DEVICE = re.compile(r"[0-9a-z]{1,12}").fullmatch
_SEAL = re.compile(r"[0-9a-f]{64}:(?:[0-9a-f]{32})?(?::[0-9a-f]{32})*").fullmatch
_PROJECT = re.compile(r"project:[\w.@/+-]{1,112}").fullmatch
_MARKER = re.compile(r"\[redacted:[\w-]{1,40}\]")


class BadRevision(InvalidInput):
    """Signals an invalid revision. Its message names the fault, for the caller to say where it was found."""


@dataclass(frozen=True)
class Admitted:
    state: State | None  # In redacted words.
    needs_stand_in: bool = False  # Its payload says otherwise, so it must not be stored.


def admit(revision: RevisionRecord, *, is_screened: bool = False) -> Admitted:
    if is_screened:
        return Admitted(_readers()[0].validate_json(revision.payload, strict=True))
    _check_envelope(revision)
    if not revision.payload:
        return Admitted(None)
    try:
        state = _scope(revision) if revision.kind == "scope" else _memory(revision)
        payload = state.to_payload()
    except BadRevision:
        raise
    except (InvalidInput, ValueError, OverflowError, RecursionError):
        raise BadRevision("a state cannot be read") from None
    # Compared as text, so that nothing unchecked can ride along in an unknown or a repeated field.
    return Admitted(state, needs_stand_in=payload != revision.payload)


@lru_cache(maxsize=1024)
def redacted_label(label: str) -> str:
    return redact(storable(label[:MAX_LABEL_CHARS])).text[:MAX_LABEL_CHARS]


def _check_envelope(revision: RevisionRecord) -> None:
    is_scope, is_tombstone = revision.kind == "scope", revision.kind == "tombstone"
    _require(is_scope or is_tombstone or revision.kind == "memory", "a revision is of no known kind")
    _require(_ID(revision.subject) or (is_scope and revision.subject == GLOBAL), "an id is malformed")
    seal = ":".join([revision.digest, revision.salt, *revision.parents])
    _require(_DEVICE(revision.device) and _SEAL(seal), "a revision is malformed")
    is_salted_if_present = bool(revision.salt) == bool(revision.payload)
    _require(not revision.payload if is_tombstone else is_salted_if_present, "a bad payload")
    _require(revision.is_intact(), "a revision does not match its hash")


def _memory(revision: RevisionRecord) -> MemoryState:
    state = _readers()[0].validate_json(revision.payload, strict=True)
    moments = [state.valid_from, state.recorded_at, state.valid_to or state.valid_from]
    moments += [origin.said_at for origin in state.origins] + [link.at for link in state.links]
    ids = [state.folded_into or state.id, *(link.target for link in state.links)]
    ids += [target for _, target in state.removed_links or ()]
    _require(state.removed_links is None or len(revision.parents) == 1, "a change of links has no one parent")
    _require(state.id == revision.subject and all(map(_ID, ids)), "an id is malformed")
    _require(state.scope == GLOBAL or _ID(state.scope), "an id is malformed")
    _require(all(moment.tzinfo for moment in moments), "a time has no zone")
    _require(0 <= state.confidence <= 1 and 0 <= state.importance <= 1, "a weight is out of range")
    _require(state.origins and state.content.strip(), "a memory has no text or no source")
    _require_small(state.content)
    origins, links = tuple(map(_origin, state.origins)), tuple(map(_link, state.links))
    content, attributes = _redacted_content(state.content), state.attributes and _attributes(state.attributes)
    removed = state.removed_links and tuple((_relation(relation), target) for relation, target in state.removed_links)
    admitted = {
        "content": content,
        "origins": origins,
        "links": links,
        "attributes": attributes,
        "removed_links": removed,
    }
    is_unchanged = all(getattr(state, name) == value for name, value in admitted.items())
    return state if is_unchanged else replace(state, **admitted)  # type: ignore[arg-type]


def _scope(revision: RevisionRecord) -> ScopeState:
    state = _readers()[1].validate_json(revision.payload, strict=True)
    _require(state.uid == revision.subject and _ID(state.merged_into or "0" * 12), "an id is malformed")
    if state.uid == GLOBAL:
        _require(state == ScopeState(GLOBAL, GLOBAL), "`global` is altered")
        return state
    _require(_PROJECT(state.name) and len(state.repositories) <= 100, "a scope is malformed")
    name = f"project:{state.uid}" if redact(state.name.partition(":")[2]).kinds else state.name
    return replace(state, name=name, repositories=tuple(filter(_is_clean_mark, state.repositories)))


def _is_clean_mark(mark: str) -> bool:
    """Say whether a repository's identity is of a known kind and holds no secret."""
    value = mark.partition(":")[2]
    return mark.startswith(("remote:", "root:", "path:")) and redacted_label(value) == value


def _origin(origin: Origin) -> Origin:
    labels = origin.source, origin.agent, origin.extractor, origin.member
    source, agent, extractor, member = map(redacted_label, labels)
    return Origin(source, agent, origin.said_at, extractor, origin.by_user, member)


def _link(link: Link) -> Link:
    return Link(_relation(link.relation), link.target, redacted_label(link.agent), link.at)


def _relation(name: str) -> str:
    return redacted_label(name)[:MAX_RELATION_CHARS]


def _attributes(attributes: Mapping[str, object]) -> dict[str, object]:
    text = json.dumps(attributes, ensure_ascii=False, allow_nan=False)
    _require_small(text)
    return dict(redact_value(storable_data(attributes)))


@lru_cache(maxsize=1)  # A memory's revisions come together, and mostly say the same.
def _redacted_content(content: str) -> str:
    return redact(storable(content)).text


def _require_small(text: str) -> None:
    """Refuse a text over the size limit, not counting its redaction markers.

    A marker can be longer than the secret that it replaced, after the text had passed the limit.
    """
    is_small = len(text.encode()) <= MAX_MEMORY_BYTES or len(_MARKER.sub(".", text).encode()) <= MAX_MEMORY_BYTES
    _require(is_small, f"a memory is over the limit of {MAX_MEMORY_BYTES // 1024} KB")


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise BadRevision(fault)


@cache
def _readers() -> tuple[TypeAdapter[MemoryState], TypeAdapter[ScopeState]]:
    return TypeAdapter(MemoryState), TypeAdapter(ScopeState)
