"""Reads the conversations, project instructions and memory in a Claude export."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from memory.core.patterns import lazy_pattern
from memory.importers.dates import date_or_none
from memory.importers.formats.turns import text_of, turn
from memory.importers.json_objects import Object, mapping, sequence, string
from memory.importers.markdown.blocks import parse
from memory.importers.markdown.front_matter import front_matter
from memory.importers.markdown.passages import passages_of
from memory.importers.records import Fact, Record, Skipped
from memory.importers.splitting import FACT_BYTES, split

_SOURCE = "claude"
_MEMBERS = ("chat_messages", "prompt_template", "conversations_memory", "project_memories", "memory_files")
_PROVENANCE_TAG = lazy_pattern(r"^( {0,8}[-*] )\[(?:stated|observed|inferred)\] ")
_SUBJECT_CHARS = 80


def recognises(entry: Object) -> bool:
    return any(name in entry for name in _MEMBERS)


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
        yield from _remembered(string(summary).split("\n"), where)
    for file in map(mapping, sequence(entry.get("memory_files"))):
        yield from _memory_file(file, where)


def _memory_file(file: Object, where: str) -> Iterator[Fact]:
    text = string(file.get("content")).replace("\r\n", "\n")
    fields, skipped_lines = front_matter(text)
    lines = [_PROVENANCE_TAG.sub(r"\1", line) for line in text.split("\n")[skipped_lines:]]
    # Each line leans on its file's subject: "- moves to Postgres in March".
    subject = string(fields.get("name")) or PurePosixPath(string(file.get("path"))).stem
    for fact in _remembered(lines, where, subject=subject[:_SUBJECT_CHARS]):
        yield replace(fact, said_at=date_or_none(file.get("updated_at")))


def _remembered(lines: list[str], where: str, *, subject: str = "") -> Iterator[Fact]:
    for passage in passages_of(parse(lines)):
        for piece in split(": ".join(filter(None, (subject, passage.heading, passage.text))), FACT_BYTES):
            yield Fact(piece, _SOURCE, by_user=False, where=where)
