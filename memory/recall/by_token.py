"""Reorders the best notes by late interaction: how well each of the query's tokens finds a like one in the note.

One vector for a whole note blurs the detail that a question turns on.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.core import runtime
from memory.core.errors import Unavailable
from memory.core.vectors import unit_rows
from memory.embedding import selection
from memory.embedding.onnx import OnnxEmbedder
from memory.embedding.passages import WHOLE_BYTES
from memory.recall.score import Hit
from memory.recall.weights import Weights

# Reading a note costs as much as a whole search, so this is done only where every note's tokens can stay in memory.
MAX_NOTES = 1000


class _Tokens(NamedTuple):
    ids: frozenset[int]
    signs: NDArray[np.uint8]  # A bit for each dimension of each token: about 2 KB a note.


class TokenCache:
    def __init__(self) -> None:
        self.read: Callable[[OnnxEmbedder, str], _Tokens] = lru_cache(MAX_NOTES)(_read)


def on_purged(**_: Any) -> None:
    runtime.put(TokenCache())  # Its keys are the notes' texts.


def rescore(query: str, notes: Sequence[Hit], weights: Weights) -> None:
    """Move the `meaning` of the best few notes up or down. The moves add up to nothing, so others still compare."""
    short = (hit for hit in notes if len(hit.memory.content.encode()) <= WHOLE_BYTES)
    best = sorted(short, key=lambda hit: -hit.score.relevance)[: weights.by_token]
    if len(best) < 2 or not isinstance(embedder := selection.current(), OnnxEmbedder):
        return
    with suppress(Unavailable):
        likeness = _likeness(embedder, query, [hit.memory.content for hit in best])
        repeated = [
            weights.token_cosine * hit.score.cosine + weights.token_keywords * hit.score.keywords for hit in best
        ]
        gains = likeness - repeated
        for hit, gain in zip(best, gains - gains.mean(), strict=True):
            hit.score.meaning += float(gain)


def _likeness(embedder: OnnxEmbedder, query: str, texts: Sequence[str]) -> NDArray[np.float64]:
    """Average each query token's best cosine in each text. A token that few of the texts have counts for more."""
    read = runtime.get(TokenCache).read
    notes, asked = [read(embedder, text) for text in texts], unit_rows(embedder.token_states(query))
    signs = (unit_rows(np.unpackbits(note.signs, axis=1).astype(np.float32) - 0.5) for note in notes)
    nearest = np.stack([(asked @ each.T).max(axis=1) for each in signs])
    holders = np.array([sum(token in note.ids for note in notes) for token in embedder.token_ids(query)])
    rarity = np.log((len(notes) + 1) / (holders + 0.5))
    return np.asarray(nearest @ rarity / rarity.sum())


def _read(embedder: OnnxEmbedder, text: str) -> _Tokens:
    return _Tokens(frozenset(embedder.token_ids(text)), np.packbits(embedder.token_states(text) > 0, axis=1))
