"""Decides from a file's content which reader it needs."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from memory.core.errors import InvalidInput
from memory.core.patterns import lazy_pattern
from memory.importers.files import File
from memory.importers.formats import (
    auto_memory,
    basic_memory,
    chatgpt,
    claude_code,
    claude_export,
    codex,
    decisions,
    documents,
    gemini,
    helix_lines,
    mem0,
    memory_server,
)
from memory.importers.json_objects import Object, is_json, read_objects
from memory.importers.records import Document, Record, Role, Skipped

_ObjectReader = Callable[[Object, str], Iterator[Record]]

MARKDOWN = "Markdown"
DECISION_RECORD = "Decision record"
MANIFEST = "Manifest"
GEMINI_CHAT = "Gemini CLI chat"
CHAT_EXPORTS = ("ChatGPT export", "Claude export")

# The most particular shape comes first. A reader is made anew for each file, since one keeps state.
_JSON_FORMATS: dict[str, tuple[Callable[[Object], bool], Callable[[], _ObjectReader]]] = {
    "ChatGPT export": (chatgpt.recognises, lambda: chatgpt.read),
    "Claude export": (claude_export.recognises, lambda: claude_export.read),
    "Codex rollout": (codex.recognises, codex.Rollout),
    GEMINI_CHAT: (gemini.recognises, gemini.Chat),
    "Claude Code transcript": (claude_code.recognises, claude_code.Transcript),
    "MCP memory server": (memory_server.recognises, lambda: memory_server.read),
    "mem0": (mem0.recognises, lambda: mem0.read),
    "Helix JSON Lines": (helix_lines.recognises, lambda: helix_lines.read),
}
_SAMPLED_ENTRIES = 200
_AGREEING_ENTRIES = 5
_WEB_PAGE = lazy_pattern(r"\s*(<!doctype html|<html|<\?xml|\{\\rtf)", re.IGNORECASE)


class UnknownFormat(InvalidInput):
    """Marks a file in no known format: an error if the user named it, and skipped if found in a folder."""


@dataclass(frozen=True)
class Part:
    """One file of a source, and how to read it."""

    format: str
    file: File
    read: Callable[[File], Iterator[Record]]
    document: Document | None = None  # Set if the file stays the truth of what is read from it.


def detect(file: File) -> Part:
    file.require_plausible_size()
    if file.is_binary and file.name.lower().endswith(".dna"):
        raise UnknownFormat(f"{file.name} is a strand, not a document.", "Use `helix merge` or `helix import`.")
    if file.is_binary or _WEB_PAGE.match(file.head):
        raise UnknownFormat(f"{file.name} is not plain text.", "Save it as Markdown or plain text, and ingest that.")
    if not file.head.strip():
        raise UnknownFormat(f"{file.name} is empty.", "Check that it is the file you meant, and that it was saved.")
    if is_json(file.head):
        try:
            name = _json_format(file)
            make_reader = (
                partial(gemini.Chat, gemini.project_of(file)) if name == GEMINI_CHAT else _JSON_FORMATS[name][1]
            )
            return Part(name, file, partial(_read_json, make_reader))
        except InvalidInput:
            # Otherwise it is a note that quotes some JSON.
            if file.head.lstrip().startswith(("{", "[")):
                raise
    if auto_memory.recognises(file):
        return Part("Claude Code memory", file, auto_memory.read)
    if basic_memory.recognises(file):
        return Part("basic-memory", file, basic_memory.read)
    if decisions.recognises(file):
        return Part(DECISION_RECORD, file, decisions.read, Document(Role.DECISION))
    return Part(MARKDOWN, file, documents.read, Document())


def _json_format(file: File) -> str:
    votes: Counter[str] = Counter()
    problems = []
    sampled = 0
    for entry in islice(read_objects(file), _SAMPLED_ENTRIES):
        sampled += 1
        if isinstance(entry, Skipped):
            problems.append(entry)
        elif name := _format_of(entry[1]):
            votes[name] += 1
            if votes[name] == _AGREEING_ENTRIES:
                break
    if votes:
        return votes.most_common(1)[0][0]
    hint = 'Helix\'s own format has one object a line, such as {"content": "We use pnpm"}.'
    if not sampled:
        raise UnknownFormat(f"{file.name} holds an empty list.", "Export it again, and check that it has data.")
    if len(problems) == sampled:
        raise InvalidInput(f"Cannot read {problems[0].where}: {problems[0].reason}.", hint)
    raise UnknownFormat(f'{file.name} is JSON, but not a known export, and no object in it has "content".', hint)


def _format_of(value: Object) -> str | None:
    return next((name for name, (recognises, _) in _JSON_FORMATS.items() if recognises(value)), None)


def _read_json(make_reader: Callable[[], _ObjectReader], file: File) -> Iterator[Record]:
    read = make_reader()
    for entry in read_objects(file):
        if isinstance(entry, Skipped):
            yield entry
        else:
            yield from read(entry[1], entry[0])
