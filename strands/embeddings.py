"""Carries vectors with their memories, so that a store in the same space need not make them again."""

import hashlib
import re
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from memory.core.vocabulary import MemoryType
from memory.embedding import selection
from memory.embedding.onnx import DEFAULT_SPACE
from memory.history.state import MemoryState
from memory.index import damage, vectors
from memory.index.engine import PASSAGE_BITS
from memory.learning.drafts import embed_if_quick
from memory.models import IndexState
from strands.dna.snapshot import Embedding, Reader

MAX_DIMENSIONS = 16_384


def text_hash(content: str, kind: str) -> bytes:
    return hashlib.sha256(f"{kind}\0{content}".encode()).digest()[:16]


def space_label(space: str) -> str:
    """Label a space for the readable manifest, hiding a model's folder or a server's address."""
    is_public = space == DEFAULT_SPACE or re.fullmatch(r"local/\w[\w.-]*(?:/[\w.-]+)?", space)
    return space if is_public else f"private/{hashlib.sha256(space.encode()).hexdigest()[:16]}"


class VectorImporter:
    """Takes a file's vectors where they are of this space and of this very text. The worker embeds the rest."""

    def __init__(self, reader: Reader, label: str) -> None:
        self.reader, self.space = reader, IndexState.get().space
        self.is_same_space = self.space == selection.current().space and label == space_label(self.space)

    def import_batch(self, written: Mapping[int, MemoryState], numbers: Mapping[str, int]) -> None:
        if not self.is_same_space or not written:
            return
        offered, by_row = self.reader.embeddings([numbers[state.id] for state in written.values()]), {}
        for row, state in written.items():
            found = offered.get(numbers[state.id])
            if found and found.text_hash == text_hash(state.content, state.type) and self._fits(found):
                by_row[row] = np.frombuffer(found.lines, np.int8).reshape(-1, found.dimensions)
        with damage.watching(damage.Part.VECTORS):
            vectors.store(self.space, by_row)

    def _fits(self, found: Embedding) -> bool:
        self.dimensions = self.dimensions or found.dimensions
        if found.dimensions != self.dimensions or not 0 < found.dimensions <= MAX_DIMENSIONS:
            return False
        passages, rest = divmod(len(found.lines), found.dimensions)
        return not rest and 0 < passages <= 1 << PASSAGE_BITS

    @cached_property
    def dimensions(self) -> int:
        """Return the width of this space's vectors, or 0 if only the file can tell."""
        if stored := vectors.dimensions():
            return stored
        probe = embed_if_quick([("probe", MemoryType.FACT)])
        return int(probe.vectors[0].shape[1]) if probe else 0
