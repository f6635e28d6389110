"""Reads basic-memory's notes: Markdown with `- [category] fact` and `- relation [[Target]]` lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from memory.core.limits import MAX_LABEL_CHARS
from memory.core.patterns import lazy_pattern
from memory.core.vocabulary import MemoryType
from memory.importers.dates import date_or_none
from memory.importers.files import File
from memory.importers.formats import documents
from memory.importers.formats.graph import about, entity, relation
from memory.importers.json_objects import string
from memory.importers.markdown.blocks import parse
from memory.importers.markdown.front_matter import front_matter
from memory.importers.markdown.passages import passages_of
from memory.importers.records import Fact, Record
from memory.importers.splitting import shorten

# One letter in brackets is a checkbox, and brackets before a parenthesis are a link.
_OBSERVATION = lazy_pattern(r"^[-*] +\[([^\[\]()\n]{2,40})\] +(\S.*)", re.MULTILINE)
_RELATION = lazy_pattern(
    r"^[-*] ++\"?((?:[\w-]++ ?){0,3})\"? *+(?<![\w-])\[\[([^\]|\n]++)[^\]\n]*+\]\] *+(?:\(.*\))? *$", re.MULTILINE
)
_TYPES = {kind.value: kind for kind in (MemoryType.DECISION, MemoryType.PREFERENCE, MemoryType.CONVENTION)}


def recognises(file: File) -> bool:
    fields, _ = front_matter(file.head)
    # Static site generators write a permalink too, but no type.
    has_lines = _OBSERVATION.search(file.head) or _RELATION.search(file.head)
    return bool(
        {"permalink", "type", "title"} <= fields.keys() or (has_lines and {"permalink", "type"} & fields.keys())
    )


def read(file: File) -> Iterator[Record]:
    fields, length = front_matter(file.head)
    title = shorten(string(fields.get("title")) or PurePosixPath(file.name).stem, MAX_LABEL_CHARS)
    said_at = date_or_none(fields.get("modified") or fields.get("created"))
    origin = Fact("", "basic-memory", said_at=said_at, by_user=False, where=f"{file.name}:1")
    yield entity(origin, title, string(fields.get("type")))
    prose: list[str] = []
    fenced = False
    for number, line in enumerate(documents.whole_body(file), length + 1):
        fenced ^= line.lstrip().startswith("```")
        here = replace(origin, where=f"{file.name}:{number}")
        if not fenced and (observed := _OBSERVATION.match(line)):
            typed = replace(here, type=_TYPES.get(observed[1].lower()))
            yield from about(typed, title, f"{title} ({observed[1]}): {_without_brackets(observed[2])}")
            line = ""
        elif not fenced and (related := _RELATION.match(line)):
            yield from relation(here, title, related[1], related[2].strip())
            line = ""
        prose.append(line if fenced else "" if re.match(r"\s*[-*] \[.\] ", line) else _without_brackets(line))
    for fact in documents.facts(passages_of(parse(prose, length + 1), title), file):
        yield from about(replace(fact, source=origin.source, said_at=said_at, by_user=False), title, fact.content)


def _without_brackets(text: str) -> str:
    return re.sub(r"\[\[([^\[\]]++)\]\]", r"\1", text)
