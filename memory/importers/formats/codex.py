"""Reads Codex's rollouts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from memory.core.patterns import lazy_pattern
from memory.importers.dates import date_or_none
from memory.importers.formats.tool_calls import action_of, codex_result, command_line, json_object
from memory.importers.formats.turns import text_of
from memory.importers.json_objects import Object, mapping, sequence, string
from memory.importers.records import Record, Skipped
from memory.importers.steps import Command, Edit, Event, Prompt, Refusal, Reply, Step

AGENT = "codex"
_STILL_RUNNING = lazy_pattern(r"^Process running with session ID (\d+)$", re.MULTILINE)
_SWITCHED = lazy_pattern(r"^Switched to (?:a new )?branch '([^'\n]{1,200})'", re.MULTILINE)
_REFUSED = ("exec command rejected by user", "patch rejected by user")
_HEADER_CHARS = 300


def recognises(entry: Object) -> bool:
    return "payload" in entry and entry.get("type") in ("session_meta", "turn_context", "event_msg", "response_item")


class Rollout:
    """Reads one file, whose earlier records say where the later ones were spoken."""

    def __init__(self) -> None:
        self._conversation = self._folder = self._branch = ""
        self._is_subagent = False
        self._calls: dict[str, tuple[str, Object]] = {}
        self._running: dict[str, Command] = {}  # By the id that later calls poll it with.

    def __call__(self, entry: Object, where: str) -> Iterator[Record]:
        payload = mapping(entry.get("payload"))
        if entry.get("type") == "session_meta":
            self._conversation = self._conversation or string(payload.get("id"))
            self._branch = string(mapping(payload.get("git")).get("branch"))
            self._is_subagent |= "subagent" in mapping(payload.get("source"))
        if entry.get("type") in ("session_meta", "turn_context"):
            self._folder = string(payload.get("cwd")) or self._folder
        # `response_item` repeats each message, and labels injected context as the user's, so only its calls are read.
        event = self._message(payload) if entry.get("type") == "event_msg" else self._call(payload)
        if isinstance(event, Command) and not event.failed and (switched := _SWITCHED.search(event.output)):
            self._branch = switched[1]  # Only the first record names the branch.
        if event is None:
            yield Skipped("not a message", where)
        elif self._is_subagent:
            yield Skipped("a subagent's or generated message", where)
        else:
            said_at = date_or_none(entry.get("timestamp"))
            yield Step(event, AGENT, self._conversation, self._folder, self._branch, said_at, where)

    def _message(self, payload: Object) -> Event | None:
        item = mapping(payload.get("item")) if payload.get("type") == "item_completed" else payload
        kind, text = item.get("type"), text_of(item.get("message") or item.get("content"))
        if kind in ("user_message", "UserMessage"):
            return Prompt(text)
        if kind in ("agent_message", "AgentMessage"):
            return Reply(text)
        if kind == "turn_aborted":
            return Refusal()
        # Newer versions record a finished command or patch here first. Its result is then not read again.
        call_id = string(item.get("id"))
        if kind == "CommandExecution" and isinstance(item.get("exit_code"), int):
            self._calls.pop(call_id, None)
            self._running.pop(string(item.get("process_id")), None)
            output, folder = string(item.get("aggregated_output")), string(item.get("cwd"))
            folder = unquote(folder.removeprefix("file://")) if folder.startswith("file://") else folder
            return Command(command_line(item.get("command")), output, item["exit_code"] != 0, call_id, folder)
        if kind == "FileChange" and item.get("status") == "completed":
            self._calls.pop(call_id, None)
            return Edit(tuple(mapping(item.get("changes"))))
        return None

    def _call(self, payload: Object) -> Event | None:
        kind, call_id = payload.get("type"), string(payload.get("call_id"))
        if kind in ("function_call", "custom_tool_call"):
            arguments = json_object(payload.get("arguments")) or {"input": payload.get("input")}
            self._calls[call_id] = string(payload.get("name")), arguments
        elif kind in ("function_call_output", "custom_tool_call_output") and call_id in self._calls:
            return self._result(call_id, _result_text(payload.get("output")))
        return None

    def _result(self, call_id: str, text: str) -> Event | None:
        (tool, arguments), (output, failed) = self._calls.pop(call_id), codex_result(text)
        if text.startswith(_REFUSED):
            refused = action_of(tool, arguments)
            return Refusal(refused if isinstance(refused, Command | Edit) else None)
        action = action_of(tool, arguments, output, failed, call_id)
        if tool == "write_stdin" and (started := self._running.pop(str(arguments.get("session_id")), None)):
            action = replace(started, output=started.output + output, failed=failed)
        if isinstance(action, Command) and (running := _STILL_RUNNING.search(text[:_HEADER_CHARS])):
            self._running[running[1]] = action
            return None
        return action


def _result_text(output: object) -> str:
    if isinstance(output, str):
        return output
    return "\n".join(string(mapping(block).get("text")) for block in sequence(output) or [output])
