from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    @property
    def space(self) -> str:
        """Names the model as `provider/model`. Vectors from different spaces are never compared."""

    @property
    def is_quick(self) -> bool:
        """Whether it answers in milliseconds, so that a write may wait for it."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit-length row per text. Raises `Unavailable` when the model cannot answer."""


def unit_rows(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)
