"""Reads the conversations in a ChatGPT export."""

from collections.abc import Iterator

from memory.importers.dates import date_or_none
from memory.importers.formats.turns import text_of, turn
from memory.importers.json_objects import Object, mapping, string
from memory.importers.records import Record, Skipped


def recognises(entry: Object) -> bool:
    return isinstance(entry.get("mapping"), dict) and any(name in entry for name in ("current_node", "title"))


def read(entry: Object, where: str) -> Iterator[Record]:
    if not isinstance(entry.get("mapping"), dict):
        yield Skipped('a conversation without "mapping"', where, problem=True)
    for message in _visible_branch(entry):
        role = mapping(message.get("author")).get("role")
        hidden = mapping(message.get("metadata")).get("is_visually_hidden_from_conversation")
        if role not in ("user", "assistant") or hidden or message.get("recipient") not in (None, "all"):
            yield Skipped("tool use or injected context", where)
            continue
        yield from turn(
            text_of(mapping(message.get("content")).get("parts")),
            source="chatgpt",
            by_user=role == "user",
            time=message.get("create_time") or entry.get("create_time"),
            where=where,
        )


def _visible_branch(conversation: Object) -> list[Object]:
    """Follow the branch that the user kept, oldest first, since editing a message forks the conversation."""
    nodes = {name: mapping(node) for name, node in mapping(conversation.get("mapping")).items()}
    name = string(conversation.get("current_node"))
    if name not in nodes:
        name = max(reversed(nodes), key=lambda name: _created(nodes[name]), default="")
    messages = []
    # Taking each node out as it is visited ends a loop of parents.
    while node := nodes.pop(name, None):
        if message := mapping(node.get("message")):
            messages.append(message)
        name = string(node.get("parent"))
    return messages[::-1]


def _created(node: Object) -> float:
    moment = date_or_none(mapping(node.get("message")).get("create_time"))
    return moment.timestamp() if moment else 0
