"""Embeds with any sentence-transformers model, in the model process."""

from collections.abc import Sequence

from memory.core import runtime
from memory.core.vectors import Vectors
from memory.modelhost import ModelHost


class HostedEmbedder:
    is_quick = False

    def __init__(self, model: str) -> None:
        self.model = model
        self.space = f"local/{model}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        return runtime.get(ModelHost).embed(self.model, texts)
