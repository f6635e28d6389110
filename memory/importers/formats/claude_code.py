"""Reads Claude Code's transcripts."""

import re
from collections.abc import Iterator

from memory.core.patterns import lazy_pattern
from memory.importers.dates import date_or_none
from memory.importers.formats.tool_calls import action_of
from memory.importers.formats.turns import text_of
from memory.importers.json_objects import Object, mapping, sequence, string
from memory.importers.records import Record, Skipped
from memory.importers.steps import Command, Edit, Event, Prompt, Refusal, Reply, Step

AGENT = "claude-code"
_NOT_SAID = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
_INTERRUPTED = "[Request interrupted by user"
_REFUSED = "The user doesn't want to"
_REASON = lazy_pattern(r"(?:reason for the rejection|the user said):(.*)", re.DOTALL)
# The call never ran, or was cut short, so its text says nothing about the command.
_NOT_RUN = ("<tool_use_error>", "Permission ", "Claude requested permissions", _INTERRUPTED)
# Some versions give the user's reason alone, as if the tool had printed it. It may have, so it is not taken as theirs.
_TYPED = lazy_pattern(r"(?!Exit code)(?!.*\berror\b)(?:please\b|.*\b(?:I|we)\b).{0,400}\Z", re.IGNORECASE)
_SLASH_COMMAND = lazy_pattern(r"<command-name>(/[^<]{1,100})</command-name>")


def recognises(entry: Object) -> bool:
    marked = any(name in entry for name in ("sessionId", "parentUuid", "leafUuid", "snapshot"))
    return _is_turn(entry) or ("type" in entry and marked)


def _is_turn(entry: Object) -> bool:
    return entry.get("type") in ("user", "assistant") and isinstance(entry.get("message"), dict)


class Transcript:
    """Reads one file, in which a tool's call and its result are separate records."""

    def __init__(self) -> None:
        self._calls: dict[str, Object] = {}
        self._queue: list[str] = []
        self._folder = ""

    def __call__(self, entry: Object, where: str) -> Iterator[Record]:
        if any(entry.get(flag) for flag in _NOT_SAID) or mapping(entry.get("message")).get("model") == "<synthetic>":
            yield Skipped("a subagent's or generated message", where)
            return
        self._folder = string(entry.get("cwd")) or self._folder
        events = list(self._events(entry))
        if not events:
            yield Skipped("tool use or injected context" if _is_turn(entry) else "not a message", where)
        conversation, branch = string(entry.get("sessionId")), string(entry.get("gitBranch"))
        for event in events:
            yield Step(event, AGENT, conversation, self._folder, branch, date_or_none(entry.get("timestamp")), where)

    def _events(self, entry: Object) -> Iterator[Event]:
        if not _is_turn(entry):
            if queued := self._queued_prompt(entry):
                yield Prompt(queued)
            return
        content = entry["message"].get("content")
        for block in map(mapping, sequence(content)):
            if block.get("type") == "tool_use":
                self._calls[string(block.get("id"))] = block
            elif block.get("type") == "tool_result" and (event := self._result(block)):
                yield event
        if text := text_of(content).strip():
            yield Reply(text) if entry["type"] == "assistant" else _said_by_user(text)

    def _queued_prompt(self, entry: Object) -> str:
        """Return a prompt that was typed during a turn and handed over in it, and so has no record of its own."""
        attachment, operation = mapping(entry.get("attachment")), entry.get("operation")
        if attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt":
            return "" if attachment.get("isMeta") else text_of(attachment.get("prompt"))
        if entry.get("type") != "queue-operation":
            return ""
        if operation == "enqueue":
            self._queue.append(text_of(entry.get("content")))
        elif operation == "popAll":  # The user took them back to edit.
            self._queue.clear()
        elif self._queue:
            oldest = self._queue.pop(0)
            return oldest if operation == "remove" else ""
        return ""

    def _result(self, block: Object) -> Event | None:
        call_id, output = string(block.get("tool_use_id")), text_of(block.get("content"))
        call, failed = self._calls.pop(call_id, {}), bool(block.get("is_error"))
        tool, arguments = string(call.get("name")), mapping(call.get("input"))
        if failed and output.startswith(_REFUSED):
            action, reason = action_of(tool, arguments), _REASON.search(output)
            return Refusal(action if isinstance(action, Command | Edit) else None, reason[1].strip() if reason else "")
        if failed and _TYPED.match(output):
            return Refusal()
        if (failed and output.startswith(_NOT_RUN)) or arguments.get("run_in_background"):
            return None
        return action_of(tool, arguments, output, failed, call_id)


def _said_by_user(text: str) -> Event:
    if text.startswith(_INTERRUPTED):
        return Refusal()
    command = _SLASH_COMMAND.search(text) if text.startswith("<command-") else None
    if not command:
        return Prompt(text)
    arguments = text.partition("<command-args>")[2].partition("</command-args>")[0]
    return Prompt(f"{command[1]} {arguments}".strip())
