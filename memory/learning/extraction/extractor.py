import re
from dataclasses import dataclass

from memory.embedding.base import Embedder
from memory.learning.extraction.typing_rules import infer_type
from memory.vocabulary import MemoryType


@dataclass(frozen=True)
class Statement:
    content: str
    type: MemoryType
    by_user: bool


@dataclass(frozen=True)
class Extraction:
    statements: tuple[Statement, ...]
    reason: str


def extract(text: str, embedder: Embedder | None) -> Extraction:
    sentences = [part.strip() for part in re.split(r"(?<=[.!?])\s+|\n", text)]
    kept = [s for s in sentences if len(s.split()) > 2 and not re.search(r"\?$|\]$|^#|^\w+ing ", s)]
    return Extraction(tuple(Statement(s, infer_type(s), True) for s in kept), "" if kept else "nothing durable")
