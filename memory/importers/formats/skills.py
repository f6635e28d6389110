"""Reads a SKILL.md as a procedure, whose trigger is the skill's description."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from memory.core.procedures import procedure_text
from memory.core.vocabulary import MemoryType
from memory.importers.files import File
from memory.importers.formats import documents
from memory.importers.json_objects import string
from memory.importers.markdown.blocks import Block, render
from memory.importers.markdown.front_matter import front_matter
from memory.importers.markdown.lead_ins import normalised_blocks
from memory.importers.markdown.passages import passages_of
from memory.importers.records import Fact
from memory.importers.splitting import shorten, tidied

_WHOLE_CHARS = 2000
_NAME_CHARS = 64
_DESCRIPTION_CHARS = 1024  # The format's own limit.


def read(file: File) -> Iterator[Fact]:
    """Keep a short skill whole. A long one gives a procedure that leads to the file, and then its passages."""
    fields, _ = front_matter(file.head)
    name = shorten(string(fields.get("name")) or PurePosixPath(file.name).parent.name, _NAME_CHARS)
    heading = tidied(f"Skill {name}")
    description = " ".join(shorten(string(fields.get("description")), _DESCRIPTION_CHARS).split())
    trigger = tidied(f"{heading}: {description}")
    if len(file.head) > _WHOLE_CHARS + len(description):
        steps = [f"Read `{file.name}`, and follow it."]
        yield _procedure(file, heading, trigger, procedure_text(trigger, steps), steps)
        yield from documents.facts(passages_of(documents.blocks_of(file), heading, is_how_to=True), file)
    elif blocks := _without_headings(
        [block for stretch in documents.blocks_of(file) for block in stretch if render([block])]
    ):
        numbered = [item for block in blocks if block.ordered for item in block.children]
        steps = [render([item]) for item in numbered] or [render(blocks)]
        yield _procedure(file, heading, trigger, f"{trigger}\n{render(blocks)}", steps)


def _without_headings(blocks: list[Block]) -> list[Block]:
    below_title = blocks[1:] if blocks and blocks[0].level == 1 else blocks
    return normalised_blocks(
        [Block("paragraph", each.line, f"{each.text}:") if each.level else each for each in below_title]
    )


def _procedure(file: File, heading: str, trigger: str, content: str, steps: list[str]) -> Fact:
    return Fact(
        content,
        documents.source_name(file),
        MemoryType.PROCEDURE,
        attributes={"trigger": trigger.rstrip(":"), "steps": steps},
        where=f"{file.name}:1",
        heading=heading,
    )
