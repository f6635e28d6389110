"""Defines the steps of a conversation with a coding agent, whether a hook reports them or a transcript does."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Prompt:
    """Text sent in the user's name. A program may have written some or all of it."""

    text: str


@dataclass(frozen=True, slots=True)
class Reply:
    text: str


@dataclass(frozen=True, slots=True)
class Command:
    line: str
    output: str = ""
    failed: bool | None = None  # None if the agent does not report it.
    call: str = ""  # The tool call's id.
    folder: str = ""  # Where the tool was told to run it, if it was.


@dataclass(frozen=True, slots=True)
class Edit:
    paths: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Read:
    paths: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Todo:
    key: str
    text: str  # Empty if only its state changed.
    is_open: bool


@dataclass(frozen=True, slots=True)
class Plan:
    todos: tuple[Todo, ...]
    is_whole: bool  # It replaces the earlier list.


@dataclass(frozen=True, slots=True)
class Refusal:
    """The user stopped the agent, perhaps at one action, and perhaps with a reason."""

    action: Command | Edit | None = None
    reason: str = ""


Action = Command | Edit | Read | Plan
Event = Prompt | Reply | Refusal | Action


@dataclass(frozen=True, slots=True)
class Step:
    event: Event
    agent: str
    conversation: str
    folder: str = ""
    branch: str = ""
    said_at: datetime | None = None
    where: str = ""
    is_dated_by_file: bool = False  # `said_at` is only when its file was last changed.
