"""Reads Codex's rollouts."""

from collections.abc import Iterator

from memory.importers.formats.turns import text_of, turn
from memory.importers.json_objects import Object, mapping, string
from memory.importers.records import Record, Skipped

_BY_USER = {"user_message": True, "UserMessage": True, "agent_message": False, "AgentMessage": False}
# The editor extension puts the open files first, and the user's words under this heading.
_REQUEST_HEADING = "## My request for Codex:"


def recognises(entry: Object) -> bool:
    return "payload" in entry and entry.get("type") in ("session_meta", "turn_context", "event_msg", "response_item")


class Rollout:
    """Reads one file, whose earlier records say where the later ones were spoken."""

    def __init__(self) -> None:
        self._folder = ""
        self._is_subagent = False

    def __call__(self, entry: Object, where: str) -> Iterator[Record]:
        payload = mapping(entry.get("payload"))
        if entry.get("type") in ("session_meta", "turn_context"):
            self._folder = string(payload.get("cwd")) or self._folder
            self._is_subagent |= "subagent" in mapping(payload.get("source"))
        item = mapping(payload.get("item")) if payload.get("type") == "item_completed" else payload
        by_user = _BY_USER.get(string(item.get("type")))
        # `response_item` repeats each turn, and labels injected context as the user's.
        if entry.get("type") != "event_msg" or by_user is None:
            yield Skipped("not a message", where)
        elif self._is_subagent:
            yield Skipped("a subagent's or generated message", where)
        else:
            text = text_of(item.get("message") or item.get("content")).rpartition(_REQUEST_HEADING)[2]
            time = entry.get("timestamp")
            yield from turn(text, source="codex", by_user=by_user, time=time, folder=self._folder, where=where)
