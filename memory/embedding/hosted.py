"""Any sentence-transformers model, run in the model process."""

from collections.abc import Sequence

from memory.core.vectors import Vectors
from memory.modelhost.shared import host


class HostedEmbedder:
    is_quick = False

    def __init__(self, model: str) -> None:
        self.model = model
        self.space = f"local/{model}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        return host.embed(self.model, texts)
