"""Reads documents, including the rule files of coding agents."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath

from memory.core.errors import InvalidInput
from memory.core.limits import MAX_LABEL_CHARS
from memory.core.patterns import lazy_pattern
from memory.core.vocabulary import MemoryType
from memory.importers.files import File
from memory.importers.globs import condition_of, written_patterns
from memory.importers.json_objects import string
from memory.importers.markdown import asciidoc
from memory.importers.markdown.blocks import Block, parse
from memory.importers.markdown.front_matter import front_matter
from memory.importers.markdown.passages import Passage, passages_of
from memory.importers.records import Fact, Role
from memory.importers.splitting import FACT_BYTES, shorten, split, without_noise

# Prose is cut well before the store's limit, since a long memory crowds others out of a token budget.
_PROSE_BYTES = 2000
_HOW_TO = lazy_pattern(r"(how[-_]to[-_].+|releas(e|ing)|deploy(ing|ment)?|publishing|runbook)([-_]\w+)?", re.IGNORECASE)
_RESTRUCTURED = lazy_pattern(r"\.rst(\.txt|\.gz|\.zst)?$", re.IGNORECASE)
_ASCIIDOC = lazy_pattern(r"\.(adoc|asciidoc)(\.gz|\.zst)?$", re.IGNORECASE)
_RULE_FIELDS = ("globs", "alwaysapply", "applyto")


def read(file: File, role: Role = Role.DOCUMENT, folder: str = "") -> Iterator[Fact]:
    """Read a document that governs `folder` of its project, unless its front matter names other files."""
    fields, _ = front_matter(file.head)
    applies_to = shorten(", ".join(written_patterns(fields)), 120) or (f"{folder}/" if folder else "")
    is_rules = role == Role.RULES or declares_rules(fields)
    # A colon would read as the end of the label.
    condition = shorten(condition_of(fields).replace(": ", ", ").rstrip("."), 160) if is_rules else ""
    limit = "; ".join(filter(None, (applies_to and f"for {applies_to}", condition)))
    stem = PurePosixPath(file.name).stem
    is_how_to = bool(_HOW_TO.fullmatch(stem))
    # Steps need a trigger, which the file's name gives until a heading does.
    title = string(fields.get("title")) or (re.sub("[-_]", " ", stem).capitalize() if is_how_to else "")
    found = passages_of(blocks_of(file), title, is_how_to=is_how_to)
    return (replace(fact, is_rule=is_rules) for fact in facts(found, file, limit))


def declares_rules(fields: Mapping[str, object]) -> bool:
    return any(name in fields for name in _RULE_FIELDS)


def blocks_of(file: File, *, is_small: bool = False) -> Iterable[list[Block]]:
    """Parse a document in the markup that its name shows, a stretch at a time. If `is_small`, refuse a large one."""
    if _RESTRUCTURED.search(file.name):
        from memory.importers.markdown import restructured

        try:
            return [restructured.parse(without_noise(file.whole_text()))]
        except RecursionError:
            raise InvalidInput(f"{file.name} is nested too deeply.", "Check its indentation.") from None
    lines = whole_body(file) if is_small else body(file)
    return parse(asciidoc.as_markdown(lines) if _ASCIIDOC.search(file.name) else lines, front_matter(file.head)[1] + 1)


def body(file: File) -> Iterator[str]:
    return islice(file.text_lines(), front_matter(file.head)[1], None)


def whole_body(file: File) -> list[str]:
    return file.whole_text().split("\n")[front_matter(file.head)[1] :]


def facts(found: Iterable[Passage], file: File, limit: str = "") -> Iterator[Fact]:
    """`limit` says where or when the passages hold."""
    for passage in found:
        label = f"{passage.heading} ({limit})".strip() if limit else passage.heading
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
