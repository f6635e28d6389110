"""Reads Gemini CLI's chats: one document in older versions, and one record a line in newer ones."""

from collections.abc import Iterator
from contextlib import suppress

from memory.importers.dates import date_or_none
from memory.importers.files import File
from memory.importers.formats.tool_calls import action_of, gemini_result
from memory.importers.json_objects import Object, mapping, sequence, string
from memory.importers.records import Record, Skipped
from memory.importers.steps import Command, Edit, Event, Prompt, Refusal, Reply, Step

AGENT = "gemini"
# In a prompt, the files that it names with `@` follow this line.
_ATTACHED = "--- Content from referenced files ---"
# What the CLI sends in the user's name after a `!` command, and to make the model go on.
_GENERATED = ("I ran the following shell command:", "System: ")


def recognises(entry: Object) -> bool:
    is_header = "sessionId" in entry and "projectHash" in entry
    return is_header or (entry.get("type") == "gemini" and "content" in entry)


def project_of(file: File) -> str:
    """Return the folder that a chat was held in. Only newer versions record it, beside the folder of chats."""
    with suppress(OSError, ValueError):
        if file.path:
            return (file.path.parent.parent / ".project_root").read_text(encoding="utf-8").strip()
    return ""


class Chat:
    """Reads one file. A message is written again whenever one of its tool calls moves on, and is read once."""

    def __init__(self, folder: str = "") -> None:
        self._folder, self._conversation = folder, ""
        self._is_subagent = False
        self._seen: set[tuple[str, int]] = set()

    def __call__(self, entry: Object, where: str) -> Iterator[Record]:
        self._conversation = string(entry.get("sessionId")) or self._conversation
        self._is_subagent |= entry.get("kind") == "subagent"
        if self._is_subagent:
            yield Skipped("a subagent's or generated message", where)
            return
        steps = [
            Step(event, AGENT, self._conversation, self._folder, "", date_or_none(message.get("timestamp")), where)
            for message in map(mapping, sequence(entry.get("messages")) or [entry])
            for event in self._events(message)
        ]
        yield from steps
        if not steps:
            yield Skipped("not a message", where)

    def _events(self, message: Object) -> Iterator[Event]:
        kind, text = message.get("type"), _text(message.get("displayContent") or message.get("content"))
        if kind in ("user", "gemini") and text and self._is_new(message, -1):
            if kind == "gemini":
                yield Reply(text)
            elif not text.startswith(_GENERATED):
                yield Prompt(text.partition(_ATTACHED)[0])
        for place, call in enumerate(map(mapping, sequence(message.get("toolCalls")))):
            is_over = call.get("status") in ("success", "error", "cancelled")
            if is_over and self._is_new(message, place) and (event := _outcome(call)):
                yield event

    def _is_new(self, message: Object, place: int) -> bool:
        key = string(message.get("id")), place
        is_new = not key[0] or key not in self._seen
        self._seen.add(key)
        return is_new


def _text(content: object) -> str:
    if isinstance(content, str):
        return content.strip()
    parts = map(mapping, sequence(content))
    return "\n".join(string(part.get("text")) for part in parts if not part.get("thought")).strip()


def _outcome(call: Object) -> Event | None:
    tool, arguments = string(call.get("name")), mapping(call.get("args"))
    if call["status"] == "cancelled":
        refused = action_of(tool, arguments)
        return Refusal(refused if isinstance(refused, Command | Edit) else None)
    responses = (
        mapping(mapping(mapping(part).get("functionResponse")).get("response")) for part in sequence(call.get("result"))
    )
    text = "\n".join(string(response.get("output") or response.get("error")) for response in responses)
    output, failed = gemini_result(text) if tool == "run_shell_command" else ("", False)
    return action_of(tool, arguments, output, failed or call["status"] == "error", string(call.get("id")))
