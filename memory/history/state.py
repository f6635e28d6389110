"""Defines a revision's payload: the whole state of a memory or a scope, as immutable values with one JSON spelling."""

import json
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Self

from memory.core import identity
from memory.core.caller import Caller
from memory.core.vocabulary import MemoryType, Status
from memory.ids import derived_id


@dataclass(frozen=True)
class Origin:
    """Records one item of provenance: an occasion on which a memory was said."""

    source: str
    agent: str
    said_at: datetime
    extractor: str
    by_user: bool
    member: str = ""  # In a team strand, the name of the member whose agent it was.

    @classmethod
    def of(cls, caller: Caller, source: str, said_at: datetime, extractor: str, *, by_user: bool) -> Self:
        is_users = by_user and not caller.in_own_words
        return cls(source, caller.agent, said_at, extractor, is_users, identity.acting().name)


@dataclass(frozen=True)
class Link:
    """Describes an edge, and is held by the memory that the edge starts from."""

    relation: str
    target: str
    agent: str
    at: datetime


@dataclass(frozen=True)
class MemoryState:
    id: str
    content: str
    type: MemoryType
    scope: str  # The scope's uid, which a rename leaves alone.
    origins: tuple[Origin, ...]
    valid_from: datetime
    recorded_at: datetime
    confidence: float
    importance: float
    status: Status = Status.ACTIVE
    pinned: bool = False
    valid_to: datetime | None = None
    folded_into: str = ""
    links: tuple[Link, ...] = ()
    attributes: dict[str, Any] = field(default_factory=dict)
    # Set only in a payload that is a change to its parent's links: `links` then has the added ones. See `link_changes`.
    removed_links: tuple[tuple[str, str], ...] | None = None

    @property
    def by_user(self) -> bool:
        return any(origin.by_user for origin in self.origins)

    @property
    def last_said_at(self) -> datetime:
        return max(origin.said_at for origin in self.origins)

    def has_link(self, relation: str, target: str) -> bool:
        return any((link.relation, link.target) == (relation, target) for link in self.links)

    def linked(self, link: Link) -> Self:
        return self if self.has_link(link.relation, link.target) else replace(self, links=(*self.links, link))

    def unlinked(self, relation: str, target: str) -> Self:
        kept = tuple(link for link in self.links if (link.relation, link.target) != (relation, target))
        return replace(self, links=kept)

    def to_payload(self) -> str:
        fields = dict(vars(self))
        if self.removed_links is None:
            del fields["removed_links"]
        return _canonical(fields)

    @classmethod
    def from_payload(cls, payload: str) -> Self:
        data = json.loads(payload)
        if (removed := data.get("removed_links")) is not None:
            data["removed_links"] = tuple(map(tuple, removed))
        read = datetime.fromisoformat
        data.update(
            type=MemoryType(data["type"]),
            status=Status(data["status"]),
            origins=tuple(Origin(**{**origin, "said_at": read(origin["said_at"])}) for origin in data["origins"]),
            links=tuple(Link(**{**link, "at": read(link["at"])}) for link in data["links"]),
            valid_from=read(data["valid_from"]),
            valid_to=read(data["valid_to"]) if data["valid_to"] else None,
            recorded_at=read(data["recorded_at"]),
        )
        return cls(**data)


@dataclass(frozen=True)
class ScopeState:
    uid: str
    name: str
    repositories: tuple[str, ...] = ()
    merged_into: str = ""

    @property
    def is_deleted(self) -> bool:
        """See `Scope.is_deleted`."""
        return self.merged_into == self.uid

    def to_payload(self) -> str:
        return _canonical(self)

    @classmethod
    def from_payload(cls, payload: str) -> Self:
        data = json.loads(payload)
        return cls(**{**data, "repositories": tuple(data["repositories"])})


State = MemoryState | ScopeState


def edge_id(source: str, relation: str, target: str) -> str:
    return derived_id("edge", source, relation, target)


def timestamp(moment: datetime) -> str:
    """Format a time in the one spelling that is hashed."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def _plain(value: object) -> object:
    if isinstance(value, Origin) and not value.member:
        return {name: each for name, each in vars(value).items() if name != "member"}
    return timestamp(value) if isinstance(value, datetime) else vars(value)


_canonical = json.JSONEncoder(default=_plain, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode
