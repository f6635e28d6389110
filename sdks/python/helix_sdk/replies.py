"""Defines what the operations return."""

from typing import Any, Literal, NotRequired, TypedDict


class Replaced(TypedDict):
    id: str
    content: str


class Retired(Replaced):
    by: str
    hint: str


class Reply(TypedDict):
    """Holds what any reply may have: how many secrets were removed, and what the judge has just retired."""

    secrets_removed: NotRequired[int]
    retired: NotRequired[list[Retired]]


class Memory(TypedDict):
    """Describes one recalled memory.

    A trimmed budget leaves out `confidence` and `updated`, and at tier C `type` and `scope` too.
    """

    id: str
    content: str
    source: str
    type: NotRequired[str]
    scope: NotRequired[str]
    confidence: NotRequired[float]
    updated: NotRequired[str]
    said: NotRequired[str]
    ended: NotRequired[str]
    conflicts_with: NotRequired[list[str]]
    outdated: NotRequired[str]
    code_changed: NotRequired[str]
    renamed: NotRequired[str]
    edited: NotRequired[str]
    file_says: NotRequired[str]
    via: NotRequired[str]
    replaced: NotRequired[list[Replaced]]
    packages: NotRequired[list[str]]


class Found(Reply):
    memories: list[Memory]
    notice: NotRequired[str]


class About(Found):
    related: list[dict[str, Any]]


class Page(Reply):
    memories: list[Memory]
    next_cursor: NotRequired[str]
    notice: NotRequired[str]


class Written(Reply):
    ids: list[str]
    status: Literal["stored", "queued", "skipped"]
    reason: NotRequired[str]


class Created(Reply):
    id: str


class Noted(Created):
    similar: NotRequired[list[Memory]]


class Forgotten(Reply):
    removed: list[str]
    candidates: NotRequired[list[Memory]]
    in_review: NotRequired[list[str]]
    notice: NotRequired[str]


class Procedure(TypedDict):
    id: str
    trigger: str
    steps: list[str]
    source: str
    confidence: float


class Procedures(Reply):
    procedures: list[Procedure]
    notice: NotRequired[str]
