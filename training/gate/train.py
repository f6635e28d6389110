"""Trains the gate and reports on the sentences held back. Run as `python -m training.gate.train`."""

import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from memory.embedding.onnx import OnnxEmbedder
from memory.extraction.features import features_of, judged_part
from memory.extraction.gate import BIAS, DIMENSION, WEIGHTS_FILE, durability
from memory.extraction.selection import DURABLE
from memory.extraction.sentences import trimmed

HELD_BACK_ONE_IN = 5
MIN_SENTENCES_PER_FEATURE = 2
# A larger input is regularised less. These favour meaning and cues over single words, which generalise worst.
MEANING_SCALE = 3.0
FEATURE_SCALES = {"cue": 3.0, "outline": 0.8, "pair": 0.7}
INVERSE_REGULARISATION = 0.5


@dataclass(frozen=True)
class Example:
    text: str
    durable: bool

    @property
    def held_back(self) -> bool:
        return zlib.crc32(self.text.encode()) % HELD_BACK_ONE_IN == 0


def read_examples() -> list[Example]:
    return [
        Example(judged_part(trimmed(line)), path.name.startswith("durable"))
        for path in sorted(Path(__file__).parent.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line and not line.startswith("# ")
    ]


def word_inputs(examples: list[Example]) -> tuple[list[str], NDArray[np.float64], NDArray[np.float64]]:
    """The features' names, their scales, and one row of them per example."""
    found = [features_of(example.text) for example in examples]
    counts = Counter(feature for features in found for feature in features)
    names = sorted(name for name, count in counts.items() if count >= MIN_SENTENCES_PER_FEATURE)
    scales = np.array([FEATURE_SCALES.get(name.partition(":")[0], 1.0) for name in names])
    return names, scales, np.array([[name in features for name in names] for features in found], dtype=np.float64)


def fit(inputs: NDArray[np.float64], scales: NDArray[np.float64], examples: list[Example]) -> list[float]:
    """The bias, then a weight per unscaled input."""
    model = LogisticRegression(C=INVERSE_REGULARISATION, class_weight="balanced", max_iter=1000)
    model.fit(inputs * scales, [example.durable for example in examples])
    return [*model.intercept_, *(model.coef_[0] * scales)]


def write_weights(examples: list[Example], embedder: OnnxEmbedder) -> None:
    names, scales, words = word_inputs(examples)
    vectors = embedder.embed([example.text for example in examples])
    dimensions = [f"{DIMENSION}{index}" for index in range(vectors.shape[1])]
    alone = fit(words, scales, examples) + [0.0] * len(dimensions)
    joint = fit(np.hstack([words, vectors]), np.append(scales, [MEANING_SCALE] * len(dimensions)), examples)
    rows = [f"{name}\t{a:.3f}\t{j:.3f}" for name, a, j in zip([BIAS, *names, *dimensions], alone, joint, strict=True)]
    WEIGHTS_FILE.write_text("\n".join(["feature\twords alone\twith the embedding", *rows, ""]), encoding="utf-8")


def report(examples: list[Example], embedder: OnnxEmbedder | None) -> str:
    scores = durability([example.text for example in examples], embedder)
    kept = Counter(example.durable for example, score in zip(examples, scores, strict=True) if score > DURABLE)
    total = Counter(example.durable for example in examples)
    return f"durable kept {kept[True]} of {total[True]}, transient kept {kept[False]} of {total[False]}"


def main() -> None:
    examples, embedder = read_examples(), OnnxEmbedder()
    held_back = [example for example in examples if example.held_back]
    write_weights([example for example in examples if not example.held_back], embedder)
    print(f"{len(examples)} sentences, {len(held_back)} held back")
    print(f"With the embedding: {report(held_back, embedder)}")
    print(f"Words alone: {report(held_back, None)}")


if __name__ == "__main__":
    main()
