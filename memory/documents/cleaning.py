"""Checks, redacts and types a statement that was read from a file."""

from dataclasses import replace

from memory.core.vocabulary import MemoryType
from memory.extraction import infer_type
from memory.importers import Fact
from memory.importers.markdown.procedures import is_command
from memory.scopes.names import parse_scope
from memory.validation import admitted_text, clean_attributes, clean_label, clean_text


def cleaned(fact: Fact, *, counts_secrets: bool) -> Fact:
    """`counts_secrets` adds what is redacted to the daily counts, which a preview or a second reading must not."""
    content = (admitted_text if counts_secrets else clean_text)(fact.content, field="content")
    kind = fact.type or _type_of(content, replace(fact, content=content).own_words)
    is_plain_rule = fact.is_rule and not fact.type and kind == MemoryType.FACT
    return replace(
        fact,
        content=content,
        type=MemoryType.CONVENTION if is_plain_rule else kind,
        source=clean_label(fact.source, field="source"),
        scope=fact.scope and parse_scope(fact.scope),
        attributes=clean_attributes(fact.attributes),
    )


def _type_of(content: str, own_words: str) -> MemoryType:
    kind = infer_type(content)
    # Under a heading such as "Release process", most passages only explain.
    if kind == MemoryType.PROCEDURE and own_words != content and not is_command(own_words):
        return infer_type(own_words)
    prose, fence, _ = own_words.partition("\n```")
    return MemoryType.PROCEDURE if fence and infer_type(prose) == MemoryType.PROCEDURE else kind
