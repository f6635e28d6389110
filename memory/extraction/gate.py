"""Scores how likely a sentence is to matter in a later session, with the weights that training/gate produces."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from memory.core.errors import Unavailable
from memory.embedding.base import Embedder
from memory.embedding.onnx import DEFAULT_SPACE
from memory.extraction.features import features_of, judged_part

WEIGHTS_FILE = Path(__file__).with_name("gate_weights.tsv")
BIAS = "bias"
DIMENSION = "dimension:"


@dataclass(frozen=True)
class _Weights:
    words_alone: dict[str, float]
    words_with_meaning: dict[str, float]
    meaning: tuple[float, ...]


def durability(sentences: Sequence[str], embedder: Embedder | None) -> list[float]:
    """Log-odds per sentence that it is durable. The weights fit one embedding space; in any other, words decide."""
    weights = _weights()
    sentences = [judged_part(sentence) for sentence in sentences]
    if sentences and embedder is not None and embedder.space == DEFAULT_SPACE:
        with suppress(Unavailable):
            meanings = embedder.embed(sentences) @ np.array(weights.meaning)
            return [
                _word_score(sentence, weights.words_with_meaning) + float(meaning)
                for sentence, meaning in zip(sentences, meanings, strict=True)
            ]
    return [_word_score(sentence, weights.words_alone) for sentence in sentences]


def _word_score(sentence: str, weights: dict[str, float]) -> float:
    return weights[BIAS] + sum(weights.get(feature, 0.0) for feature in sorted(features_of(sentence)))


@cache
def _weights() -> _Weights:
    rows = [line.split("\t") for line in WEIGHTS_FILE.read_text(encoding="utf-8").splitlines()[1:]]
    words = [row for row in rows if not row[0].startswith(DIMENSION)]
    return _Weights(
        words_alone={name: float(alone) for name, alone, _ in words},
        words_with_meaning={name: float(joint) for name, _, joint in words},
        meaning=tuple(float(joint) for name, _, joint in rows if name.startswith(DIMENSION)),
    )
