"""Defines the records that a reader yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from memory.core.vocabulary import MemoryType
from memory.importers.agents import Loader, Reach
from memory.importers.steps import Step


class Role(StrEnum):
    RULES = "rules"
    SKILL = "skill"
    DECISION = "decision"
    MANIFEST = "manifest"
    GUIDE = "guide"  # For releasing, contributing or design; a tool's memory folder; what a rule file links to.
    DOCUMENT = "document"


@dataclass(frozen=True, slots=True)
class Document:
    """What a file is to its project. `applies_to` has globs from the top, and is empty if it holds everywhere."""

    role: Role = Role.DOCUMENT
    applies_to: tuple[str, ...] = ()
    loaders: tuple[Loader, ...] = ()

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        """Read back what `dataclasses.asdict` gave."""
        loaders = (Loader(each["client"], each["folder"], Reach(each["reach"])) for each in value.get("loaders", ()))
        return cls(Role(value.get("role", Role.DOCUMENT)), tuple(value.get("applies_to", ())), tuple(loaders))

    def is_loaded_by(self, agent: str, folder: str = "") -> bool:
        """Tell whether an agent that works in `folder`, named from the top, loads the file by itself."""
        return any(loader.covers(agent, folder) for loader in self.loaders)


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
    heading: str = ""  # The label that `content` starts with, before a colon and the passage's own words.

    @property
    def own_words(self) -> str:
        return self.content.removeprefix(f"{self.heading}:").lstrip() if self.heading else self.content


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
    is_file: bool = False  # A whole file was left out, and `where` is its name.


Record = Fact | Slice | Step | Link | Skipped
