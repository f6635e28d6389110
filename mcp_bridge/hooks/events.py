"""Describes what each agent sends to a hook, and the answer that it expects."""

from typing import Any, NamedTuple

# For each agent: the start of a conversation, then a prompt.
EVENTS = {
    "claude-code": ("SessionStart", "UserPromptSubmit"),
    "codex": ("SessionStart", "UserPromptSubmit"),
    "gemini": ("SessionStart", "BeforeAgent"),
    "cursor": ("sessionStart", "beforeSubmitPrompt"),
}
_FORGETFUL_STARTS = ("clear", "compact")


class Event(NamedTuple):
    agent: str
    name: str
    session: str
    folder: str
    prompt: str
    is_fresh: bool  # The conversation has lost whatever it was given before.

    @property
    def is_start(self) -> bool:
        return any(self.name == start for start, _ in EVENTS.values())

    def answer(self, context: str) -> dict[str, Any]:
        if self.agent == "cursor":
            answer: dict[str, Any] = {} if self.is_start else {"continue": True}
            if context:
                answer["additional_context"] = context
            return answer
        return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": context}} if context else {}


def event_in(payload: Any, agent: str) -> Event | None:
    """Parse a hook's payload.

    Cursor also runs the hooks that are set up for Claude Code, so the payload says who is calling.
    """
    if not isinstance(payload, dict):
        return None

    def text(*names: str) -> str:
        return next((payload[name] for name in names if isinstance(payload.get(name), str)), "")

    if not any(text("hook_event_name") in names for names in EVENTS.values()):
        return None
    roots = payload.get("workspace_roots")
    folder = str(roots[0]) if isinstance(roots, list) and roots else text("cwd")
    if folder[:1] == "/" and folder[2:3] == ":":  # Cursor writes `/c:/work` on Windows.
        folder = folder[1:]
    return Event(
        agent="cursor" if "conversation_id" in payload else agent,
        name=text("hook_event_name"),
        session=text("conversation_id", "session_id"),
        folder=folder,
        prompt=text("prompt"),
        is_fresh=text("source") in _FORGETFUL_STARTS,
    )
