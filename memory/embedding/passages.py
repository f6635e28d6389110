"""Embeds a long memory as several passages, since a model reads only a text's start."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memory.core.procedures import parse_procedure
from memory.core.vectors import Vectors
from memory.core.vocabulary import MemoryType
from memory.embedding import selection

# In bytes, which track tokens across scripts better than characters do.
WHOLE_BYTES = 560  # About 130 tokens of prose.
PASSAGE_BYTES = 280  # Small enough that one sentence is not drowned by those around it.
_PIECE = re.compile(r"(?s).{1,180}?(?:[.!?]\s+|[。！？\n]|$)|.{1,180}\s|.{1,180}")


@dataclass(frozen=True)
class Embedded:
    space: str
    vectors: list[Vectors]  # Per memory, a line per passage.


def passages(content: str, kind: str) -> list[str]:
    found = [""]
    for piece in _PIECE.findall(content) if len(content.encode()) > WHOLE_BYTES else [content]:
        if found[-1] and len((found[-1] + piece).encode()) > PASSAGE_BYTES:
            found.append("")
        found[-1] += piece
    # A situation resembles a procedure's trigger, not its steps.
    return [*found, parse_procedure(content).trigger] if kind == MemoryType.PROCEDURE else found


def embed_memories(memories: Sequence[tuple[str, str]]) -> Embedded:
    """Embed memories given as content and type, or raise `Unavailable`."""
    cut = [passages(content, kind) for content, kind in memories]
    space, lines = selection.embed([passage for each in cut for passage in each])
    return Embedded(space, np.split(lines, np.cumsum([len(each) for each in cut])[:-1]))
