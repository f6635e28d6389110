from collections.abc import Sequence
from typing import Protocol

from memory.core.vectors import Vectors


class Embedder(Protocol):
    @property
    def space(self) -> str:
        """Names the model as `provider/model`. Vectors from different spaces are never compared."""

    @property
    def is_quick(self) -> bool:
        """Tell whether it answers in milliseconds, so that a write may wait for it."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return one unit-length row per text, or raise `Unavailable`."""
