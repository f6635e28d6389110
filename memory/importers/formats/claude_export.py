"""Reads the conversations, project instructions and memory in a Claude export."""

from collections.abc import Iterator

from memory.importers.formats.turns import text_of, turn
from memory.importers.json_objects import Object, mapping, sequence, string
from memory.importers.markdown.blocks import parse
from memory.importers.markdown.passages import passages_of
from memory.importers.records import Fact, Record, Skipped
from memory.importers.splitting import FACT_BYTES, split

_SOURCE = "claude"


def recognises(entry: Object) -> bool:
    return any(name in entry for name in ("chat_messages", "prompt_template", "conversations_memory"))


def read(entry: Object, where: str) -> Iterator[Record]:
    if not recognises(entry):
        yield Skipped('a conversation without "chat_messages"', where, problem=True)
    for message in map(mapping, sequence(entry.get("chat_messages"))):
        yield from turn(
            # `text` runs thinking and tool calls in with the reply, so the blocks come first.
            text_of(message.get("content") or message.get("text")),
            source=_SOURCE,
            by_user=message.get("sender") == "human",
            time=message.get("created_at") or entry.get("created_at"),
            where=where,
        )
    if instructions := string(entry.get("prompt_template")):
        yield from turn(instructions, source=_SOURCE, by_user=True, time=entry.get("updated_at"), where=where)
    for _ in sequence(entry.get("docs")):
        yield Skipped("an uploaded document", where)
    for summary in (entry.get("conversations_memory"), *mapping(entry.get("project_memories")).values()):
        for passage in passages_of(parse(string(summary).split("\n"))):
            for piece in split(": ".join(filter(None, (passage.heading, passage.text))), FACT_BYTES):
                yield Fact(piece, _SOURCE, by_user=False, where=where)
