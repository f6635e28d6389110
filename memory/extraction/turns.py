"""Splits a slice by speaker. Text that names no speaker is the user's."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from memory.core.patterns import lazy_pattern


class Speaker(Enum):
    USER = auto()
    UNMARKED = auto()
    ASSISTANT = auto()
    MACHINE = auto()


@dataclass(frozen=True)
class Turn:
    speaker: Speaker
    text: str


_SPEAKERS = {
    **dict.fromkeys(
        ("user", "human", "me", "developer", "benutzer", "usuario", "пользователь", "用户", "ユーザー"), Speaker.USER
    ),
    **dict.fromkeys(
        (
            "assistant",
            "ai",
            "agent",
            "bot",
            "claude",
            "codex",
            "copilot",
            "gemini",
            "chatgpt",
            "assistent",
            "asistente",
        ),
        Speaker.ASSISTANT,
    ),
    **dict.fromkeys(("ассистент", "助手", "アシスタント"), Speaker.ASSISTANT),
    **dict.fromkeys(("tool", "tool result", "tool_result", "tool output", "system"), Speaker.MACHINE),
}
_NAME = "|".join(_SPEAKERS)
_LABEL = lazy_pattern(
    rf"""^(?:\[[\d:T -]{{4,20}}\][ ])?
        (?:\*{{0,2}}({_NAME})\*{{0,2}}[:：]\*{{0,2}} | \[({_NAME})\]:? | \#{{1,4}}[ ]({_NAME}):?$)
    | <({_NAME})> | (?<=[.!?][ ])(?-i:(User|Human|Assistant)): | (?P<fence>^[ ]{{0,8}}```)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_CLOSING_TAG = lazy_pattern(rf"</(?:{_NAME})>", re.IGNORECASE)


def split_messages(text: str) -> list[Turn]:
    return _json_turns(text) or [Turn(Speaker.UNMARKED, text)]


def split_turns(message: Turn) -> Iterator[Turn]:
    text = _CLOSING_TAG.sub("\n", message.text)
    speaker, position, in_code = message.speaker, 0, False
    for label in _LABEL.finditer(text):
        if label["fence"]:
            in_code = not in_code
        elif not in_code:  # `user: root` in a YAML sample is no speaker.
            yield Turn(speaker, text[position : label.start()])
            speaker, position = _SPEAKERS.get(label[label.lastindex or 0].lower(), Speaker.USER), label.end()
    yield Turn(speaker, text[position:])


def _json_turns(text: str) -> list[Turn]:
    """Agents sometimes send their message list as it is: `[{"role": ..., "content": ...}]`."""
    if '"role"' not in text[:200]:
        return []
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return []
    messages = parsed.get("messages", [parsed]) if isinstance(parsed, dict) else parsed
    return [
        Turn(_SPEAKERS.get(str(message.get("role")), Speaker.MACHINE), message["content"])
        for message in (messages if isinstance(messages, list) else [])
        if isinstance(message, dict) and isinstance(message.get("content"), str)
    ]
