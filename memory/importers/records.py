"""Defines the records that a reader yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memory.core.vocabulary import MemoryType


@dataclass(frozen=True, slots=True)
class Fact:
    """A memory to store as given. `folder` is the recorded working directory, which decides a missing scope."""

    content: str
    source: str
    type: MemoryType | None = None
    scope: str = ""
    folder: str = ""
    said_at: datetime | None = None
    by_user: bool = True
    superseded: bool = False
    key: str = ""
    attributes: Mapping[str, Any] = field(default_factory=dict)
    is_rule: bool = False  # It comes from a file of instructions for agents.
    where: str = ""
    is_dated_by_file: bool = False  # `said_at` is only when its file was last changed.


@dataclass(frozen=True, slots=True)
class Slice:
    """A turn of conversation, which has yet to pass the gate."""

    text: str
    source: str
    folder: str = ""
    said_at: datetime | None = None
    by_user: bool = True
    where: str = ""
    is_dated_by_file: bool = False  # `said_at` is only when its file was last changed.


@dataclass(frozen=True, slots=True)
class Link:
    """An edge between the facts with these keys. It comes after both."""

    from_key: str
    to_key: str
    relation: str


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something left out. A problem is worth telling the user about. The reason never quotes the text."""

    reason: str
    where: str
    problem: bool = False


Record = Fact | Slice | Link | Skipped
