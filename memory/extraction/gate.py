"""Scores how likely a sentence is to matter in a later session, with the weights that training/gate produces."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from memory.core.errors import Unavailable
from memory.embedding.base import Embedder
from memory.embedding.onnx import OnnxEmbedder
from memory.extraction.features import features_of, judged_part
from memory.extraction.network import Network

WEIGHTS_FILE = Path(__file__).with_name("gate_weights.tsv")
NETWORK_FILE = Path(__file__).with_name("gate_network.npz")
BIAS = "bias"


@dataclass(frozen=True)
class _Weights:
    words_alone: dict[str, float]
    words_with_meaning: dict[str, float]
    meaning: Network


def durability(sentences: Sequence[str], embedder: Embedder | None) -> list[float]:
    """Return the log-odds that each sentence is durable. Without the built-in model, its words alone decide."""
    weights = _weights()
    sentences = [judged_part(sentence) for sentence in sentences]
    if isinstance(embedder, OnnxEmbedder):
        with suppress(Unavailable):
            return [
                _word_score(sentence, weights.words_with_meaning)
                + weights.meaning.score(embedder.token_states(sentence))
                for sentence in sentences
            ]
    return [_word_score(sentence, weights.words_alone) for sentence in sentences]


def _word_score(sentence: str, weights: dict[str, float]) -> float:
    return weights[BIAS] + sum(weights.get(feature, 0.0) for feature in sorted(features_of(sentence)))


@cache
def _weights() -> _Weights:
    rows = [line.split("\t") for line in WEIGHTS_FILE.read_text(encoding="utf-8").splitlines()[1:]]
    with np.load(NETWORK_FILE) as saved:
        network = Network(**{name: saved[name].astype(np.float32) for name in saved})
    return _Weights(
        words_alone={name: float(alone) for name, alone, _ in rows},
        words_with_meaning={name: float(joint) for name, _, joint in rows},
        meaning=network,
    )
