"""Runs the judge without PyTorch: a graph that Helix ships, given the base model's weights plus the adapter."""

import importlib
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

from memory.modelhost.judge_model import GRAPH_FILE, EncodedPair, Probabilities, encode_pair

Weights = dict[str, NDArray[np.float32]]

TOKENS_PER_RUN = 384  # Larger runs spill out of the processor's cache.
MAX_TOKENS = 512
UNKNOWN_FROM_TOKENS = 3  # Few English words are split into this many.
_LATIN_WORD = re.compile(r"\b[A-Za-z]+\b")
_TOO_LONG = Probabilities(duplicate=0, supersede=0, partial=0, coexist=1)  # Cut short, it could hide a difference.
_WORDS = "deberta.embeddings.word_embeddings.weight"
_NOT_IN_GRAPH = (_WORDS, "deberta.embeddings.position_ids")


class OnnxJudge:
    def __init__(self, *, weights: Path, tokenizer: Path, adapter: Path) -> None:
        base: Any = safe_open(weights, framework="numpy")
        learned = {name: values.astype(np.float32) for name, values in load_file(adapter).items()}
        # Mapped apart, so that the pages of the other weights go with `base`.
        words: Any = safe_open(weights, framework="numpy")
        self._words = words.get_slice(_WORDS)
        self._marks = learned.pop("marks")
        self._session = _open_session(_merged(base, learned))
        self._tokenizer = _open_tokenizer(tokenizer)

    def __call__(self, pairs: Sequence[Sequence[str]]) -> list[list[float]]:
        """Return the four probabilities for each older and newer text."""
        encoded = [encode_pair(self._tokenizer, old, new) for old, new in pairs]
        rows = {position: list(_TOO_LONG) for position in range(len(pairs))}
        for positions in _runs(encoded):
            rows.update(zip(positions, self._run([encoded[each] for each in positions]), strict=True))
        return [self._guarded(Probabilities(*rows[position]), *pair) for position, pair in enumerate(pairs)]

    def _guarded(self, answer: Probabilities, old: str, new: str) -> list[float]:
        """Never call two texts the same if each has an unknown word of its own. The model reads past such names."""
        if answer.duplicate > answer.coexist and self._has_unknown_word(old, new) and self._has_unknown_word(new, old):
            answer = answer._replace(duplicate=0, coexist=answer.coexist + answer.duplicate)
        return list(answer)

    def _has_unknown_word(self, text: str, other: str) -> bool:
        own = (word for word in _LATIN_WORD.findall(text) if word.lower() not in other.lower())
        return any(min(map(self._count_tokens, (word, word.lower()))) >= UNKNOWN_FROM_TOKENS for word in own)

    def _count_tokens(self, word: str) -> int:
        return len(self._tokenizer.encode(word, add_special_tokens=False).ids)

    def _run(self, pairs: list[EncodedPair]) -> list[list[float]]:
        mask = np.zeros((len(pairs), max(len(pair.ids) for pair in pairs)), dtype=np.int64)
        embeddings = np.zeros((*mask.shape, self._marks.shape[1]), dtype=np.float32)
        for row, (ids, marks) in enumerate(pairs):
            embeddings[row, : len(ids)] = np.stack([self._words[each] for each in ids]) + self._marks[marks]
            mask[row, : len(ids)] = 1
        rows: list[list[float]] = self._session.run(None, {"embeddings": embeddings, "mask": mask})[0].tolist()
        return rows


def _runs(pairs: list[EncodedPair]) -> Iterator[list[int]]:
    """Group the positions of pairs of like length, since a run is padded to its longest."""
    run: list[int] = []
    for length, position in sorted((len(pair.ids), position) for position, pair in enumerate(pairs)):
        if length > MAX_TOKENS:
            break
        if run and (len(run) + 1) * length > TOKENS_PER_RUN:
            yield run
            run = []
        run.append(position)
    if run:
        yield run


def _merged(base: Any, learned: Weights) -> Weights:
    """Add the product of each adapted layer's two thin matrices to its weights, and swap in the new head."""
    names = [name for name in base.keys() if name not in _NOT_IN_GRAPH]  # noqa: SIM118
    weights = {name: learned[name] if name in learned else base.get_tensor(name) for name in names}
    for layer in (name.removesuffix(".up") for name in learned if name.endswith(".up")):
        weights[f"{layer}.weight"] += learned[f"{layer}.up"] @ learned[f"{layer}.down"]
    return weights


def _open_session(weights: Weights) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in weights.values()]
    options.add_external_initializers(list(weights), values)
    return onnxruntime.InferenceSession(GRAPH_FILE.read_bytes(), options, providers=["CPUExecutionProvider"])


@cache  # It is large, and both adapters use it.
def _open_tokenizer(path: Path) -> Any:
    tokenizers: Any = importlib.import_module("tokenizers")  # Untyped, since its two major versions differ.
    tokenizer = tokenizers.Tokenizer.from_file(str(path))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
