"""Reads what each agent sends to a hook, and shapes the answer that it expects."""

import json
from dataclasses import dataclass
from typing import Any

from mcp_bridge.hooks.names import MOMENTS, Moment
from memory.importers.formats.tool_calls import action_of, codex_result, gemini_result, json_object
from memory.importers.json_objects import Object, mapping, sequence, string
from memory.importers.steps import Action, Edit, Read
from memory.work.progress import root_holding

CURSOR = "cursor"


@dataclass(frozen=True)
class Event:
    agent: str
    name: str
    session: str
    folder: str
    source: str = ""  # Why a conversation starts.
    prompt: str = ""
    reply: str = ""
    transcript: str = ""
    subagent: str = ""
    action: Action | None = None
    roots: tuple[str, ...] = ()  # The folders that are open, in an editor that can have several.

    @property
    def moment(self) -> Moment:
        return MOMENTS[self.name]

    @property
    def takes_context(self) -> bool:
        """At a turn's end, text would make the agent go on. Cursor reads none after an edit."""
        return self.moment is not Moment.TURN_END and self.name != "afterFileEdit"

    def answer(self, context: str) -> dict[str, Any]:
        if self.agent != CURSOR:
            return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": context}} if context else {}
        answer: dict[str, Any] = {"continue": True} if self.moment is Moment.PROMPT else {}
        if context:
            answer["additional_context"] = context
        return answer


def event_in(body: bytes, agent: str) -> Event | None:
    """Parse a hook's input. Cursor also runs the hooks that are set up for Claude Code, so the input says who calls."""
    payload = json_object(body.decode("utf-8-sig", "replace"))

    def text(*names: str) -> str:
        return next((payload[name] for name in names if isinstance(payload.get(name), str)), "")

    if (name := text("hook_event_name")) not in MOMENTS:
        return None
    roots = tuple(_local(str(root)) for root in sequence(payload.get("workspace_roots")))
    action, cwd = _action(payload, name), _local(text("cwd"))
    at_hand = [*action.paths, cwd] if isinstance(action, Edit | Read) else [cwd]
    folder = (root_holding(at_hand, roots) or roots[0]) if roots else cwd
    return Event(
        agent=CURSOR if "conversation_id" in payload else agent,
        name=name,
        session=text("conversation_id", "session_id")[:200],
        folder=folder,
        source=text("source"),
        prompt=text("prompt"),
        reply=text("last_assistant_message", "prompt_response", "text"),
        transcript=text("transcript_path"),
        subagent=text("agent_id")[:200],
        action=action,
        roots=roots,
    )


def _local(folder: str) -> str:
    return folder[1:] if folder[:1] == "/" and folder[2:3] == ":" else folder  # Cursor writes `/c:/work` on Windows.


def _action(payload: Object, event_name: str) -> Action | None:
    if event_name == "afterFileEdit":
        return Edit((path,)) if (path := string(payload.get("file_path"))) else None
    arguments = json_object(payload.get("tool_input"))
    was_stopped = payload.get("is_interrupt") or payload.get("failure_type") == "permission_denied"
    if was_stopped or (arguments.get("run_in_background") and MOMENTS[event_name] is not Moment.BEFORE_TOOL):
        return None
    output, failed = _result(payload, MOMENTS[event_name])
    return action_of(string(payload.get("tool_name")), arguments, output, failed, string(payload.get("tool_use_id")))


def _result(payload: Object, moment: Moment) -> tuple[str, bool | None]:
    """Return a tool's output, and whether it failed, if the agent says."""
    if moment is Moment.TOOL_FAILED:
        return string(payload.get("error") or payload.get("error_message")), True
    result = payload.get("tool_response", payload.get("tool_output"))
    fields = json_object(result) if "tool_output" in payload else mapping(result)  # Cursor's is JSON in a string.
    if not fields:
        return codex_result(string(result))
    if "llmContent" in fields:
        output, failed = gemini_result(string(fields["llmContent"]))
        return output, bool(fields.get("error")) or (failed and payload.get("tool_name") == "run_shell_command")
    printed = "\n".join(filter(None, (string(fields.get(name)) for name in ("stdout", "stderr", "output"))))
    return printed or json.dumps(mapping(fields.get("task"))), bool(fields.get("exitCode") or fields.get("exit_code"))
