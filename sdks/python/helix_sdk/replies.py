"""Defines what the operations return."""

from typing import Any, Literal, NotRequired, TypedDict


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
    conflicts_with: NotRequired[list[str]]
    outdated: NotRequired[str]
    code_changed: NotRequired[str]
    renamed: NotRequired[str]


class Found(TypedDict):
    memories: list[Memory]
    notice: NotRequired[str]


class About(Found):
    related: list[dict[str, Any]]


class Page(TypedDict):
    memories: list[Memory]
    next_cursor: NotRequired[str]


class Written(TypedDict):
    ids: list[str]
    status: Literal["stored", "queued", "skipped"]
    reason: NotRequired[str]


class Created(TypedDict):
    id: str


class Noted(Created):
    similar: NotRequired[list[Memory]]


class Forgotten(TypedDict):
    removed: list[str]
    candidates: NotRequired[list[Memory]]


class Procedure(TypedDict):
    id: str
    trigger: str
    steps: list[str]
    source: str
    confidence: float


class Procedures(TypedDict):
    procedures: list[Procedure]
    notice: NotRequired[str]
