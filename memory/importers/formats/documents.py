"""Reads Markdown and plain text, including the rule files of coding agents."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from memory.core.limits import MAX_LABEL_CHARS
from memory.core.vocabulary import MemoryType
from memory.importers.files import File
from memory.importers.globs import written_patterns
from memory.importers.json_objects import string
from memory.importers.markdown.front_matter import front_matter
from memory.importers.markdown.passages import Passage, passages
from memory.importers.records import Fact, Role
from memory.importers.splitting import FACT_BYTES, shorten, split

# Prose is cut well before the store's limit, since a long memory crowds others out of a token budget.
_PROSE_BYTES = 2000
_RULE_FIELDS = ("globs", "alwaysapply", "applyto")


def read(file: File, role: Role = Role.DOCUMENT, folder: str = "") -> Iterator[Fact]:
    """Read a document that governs `folder` of its project, unless its front matter names other files."""
    fields, length = front_matter(file.head)
    applies_to = shorten(", ".join(written_patterns(fields)), 120) or (f"{folder}/" if folder else "")
    found = passages(body(file), length + 1, string(fields.get("title")))
    is_rules = role == Role.RULES or declares_rules(fields)
    return (replace(fact, is_rule=is_rules) for fact in facts(found, file, applies_to))


def declares_rules(fields: Mapping[str, object]) -> bool:
    return any(name in fields for name in _RULE_FIELDS)


def body(file: File) -> Iterator[str]:
    return islice(file.text_lines(), front_matter(file.head)[1], None)


def whole_body(file: File) -> list[str]:
    return file.whole_text().split("\n")[front_matter(file.head)[1] :]


def facts(found: Iterable[Passage], file: File, applies_to: str = "") -> Iterator[Fact]:
    for passage in found:
        label = f"{passage.heading} (for {applies_to})".strip() if applies_to else passage.heading
        on_own_line = passage.is_code or passage.text.startswith("1. ")
        prefix = f"{label}:" + ("\n" if on_own_line else " ") if label else ""
        structured = "\n" in passage.text or "-----BEGIN" in passage.text
        pieces = list(split(passage.text, FACT_BYTES - len(prefix.encode()) if structured else _PROSE_BYTES))
        is_procedure = bool(passage.steps) and len(pieces) == 1
        for piece in pieces:
            yield Fact(
                prefix + piece,
                source_name(file),
                MemoryType.PROCEDURE if is_procedure else MemoryType.SNIPPET if passage.is_code else None,
                attributes={"trigger": passage.trigger, "steps": list(passage.steps)} if is_procedure else {},
                where=f"{file.name}:{passage.line}",
                heading=label,
            )


def source_name(file: File) -> str:
    return file.name[-MAX_LABEL_CHARS:]
