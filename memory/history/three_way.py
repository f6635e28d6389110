"""Merges two concurrent states against their common base. It is pure: no model, no clock, no store."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from memory.core.vocabulary import Status
from memory.history.state import MemoryState, ScopeState

T = TypeVar("T")
K = TypeVar("K")

_ABSENT: Any = object()
# When both sides changed the status, the one further from recall wins: nothing comes back by accident.
_RETIREMENT = [Status.ACTIVE, Status.ARCHIVED, Status.SUPERSEDED, Status.FORGOTTEN]


def merge_memories(base: MemoryState | None, first: MemoryState, second: MemoryState) -> MemoryState:
    """Merge two states field by field. Where both changed one field and no rule says otherwise, `first` wins."""

    def field(name: str, settle: Callable[[Any, Any], Any] = _first) -> Any:
        return _pick(getattr(base, name, _ABSENT), getattr(first, name), getattr(second, name), settle)

    def entries(read: Callable[[MemoryState], Mapping[K, T]]) -> dict[K, T]:
        return _merge_entries(read(base) if base else {}, read(first), read(second))

    base_lifecycle = _lifecycle(base) if base else None
    status, valid_to, folded_into = _pick(base_lifecycle, _lifecycle(first), _lifecycle(second), _more_retired)
    return replace(
        first,
        content=field("content"),
        type=field("type"),
        scope=field("scope"),
        pinned=field("pinned", max),
        confidence=field("confidence", max),
        importance=field("importance", max),
        valid_from=field("valid_from", min),
        recorded_at=field("recorded_at", min),
        status=status,
        valid_to=valid_to,
        folded_into=folded_into,
        origins=tuple(entries(lambda state: dict.fromkeys(state.origins))) or first.origins,
        links=tuple(entries(lambda state: {(link.relation, link.target): link for link in state.links}).values()),
        attributes=entries(lambda state: state.attributes),
    )


def merge_scopes(base: ScopeState | None, first: ScopeState, second: ScopeState) -> ScopeState:
    marks = [dict.fromkeys(state.repositories if state else ()) for state in (base, first, second)]
    return replace(
        first,
        name=_pick(base.name if base else "", first.name, second.name, _first),
        merged_into=_pick(base.merged_into if base else "", first.merged_into, second.merged_into, _first),
        repositories=tuple(sorted(_merge_entries(*marks))),
    )


def _pick(base: object, first: T, second: T, settle: Callable[[T, T], T]) -> T:
    if second in (first, base):
        return first
    return second if first == base else settle(first, second)


def _merge_entries(base: Mapping[K, T], first: Mapping[K, T], second: Mapping[K, T]) -> dict[K, T]:
    """Merge two mappings, keeping the additions and removals of both sides. A change beats a removal."""
    merged = {
        key: _pick(base.get(key, _ABSENT), first.get(key, _ABSENT), second.get(key, _ABSENT), _first)
        for key in {**base, **first, **second}
    }
    return {key: value for key, value in merged.items() if value is not _ABSENT}


def _first(first: T, second: T) -> T:
    return second if first is _ABSENT else first


def _lifecycle(state: MemoryState) -> tuple[Any, ...]:
    return state.status, state.valid_to, state.folded_into


def _more_retired(*lifecycles: tuple[Any, ...]) -> tuple[Any, ...]:
    return max(lifecycles, key=lambda lifecycle: _RETIREMENT.index(lifecycle[0]))
