"""Embeds with the default model, all-MiniLM-L6-v2, as an int8 ONNX file small enough for the daemon."""

import importlib
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from memory.core.errors import Unavailable
from memory.core.vectors import Vectors, unit_rows
from memory.embedding.hub import cached_file, repository_folder
from memory.embedding.onnx_session import open_session

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
DEFAULT_SPACE = f"onnx/{REPOSITORY}"
MAX_TOKENS = 256
IDLE_SECONDS = 20
BULK_TEXTS = 200
TOKENS_PER_RUN = 192  # Larger runs spill out of the processor's cache.


class OnnxEmbedder:
    space = DEFAULT_SPACE
    is_quick = True

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None
        self._used_at = 0.0
        self._last: tuple[list[int], Vectors] | None = None  # A search asks for its query's tokens straight after.

    def embed(self, texts: Sequence[str]) -> Vectors:
        session, tokenizer = self._load()
        encoded = [tokenizer.encode(text).ids for text in texts]
        states: dict[int, Vectors] = {}
        for positions in _runs(encoded):
            by_token = _states(session, [encoded[each] for each in positions])
            states.update(zip(positions, by_token.mean(axis=1), strict=True))
            self._last = (encoded[0], by_token[0]) if len(texts) == 1 else None
        return unit_rows(np.stack([states[position] for position in range(len(texts))]))

    def token_ids(self, text: str) -> list[int]:
        return list(self._load()[1].encode(text).ids)

    def token_states(self, text: str) -> Vectors:
        """Return one row per token. Their mean, which is the text's embedding, keeps its topic but loses its mood."""
        ids, last = self.token_ids(text), self._last
        states: Vectors = last[1] if last and last[0] == ids else _states(self._load()[0], [ids])[0]
        return states

    def release_if_idle(self) -> None:
        with self._lock:
            if time.monotonic() - self._used_at > IDLE_SECONDS:
                self._loaded = self._last = None

    def _load(self) -> tuple[Any, Any]:
        with self._lock:
            self._used_at = time.monotonic()
            if self._loaded is None:
                model, tokenizer = (cached_file(REPOSITORY, name) for name in (MODEL_FILE, TOKENIZER_FILE))
                if model is None or tokenizer is None:
                    raise Unavailable("The embedding model is not downloaded yet.", "`helix status` shows progress.")
                try:
                    session = open_session(model, repository_folder(REPOSITORY) / "helix")
                    self._loaded = session, _open_tokenizer(tokenizer)
                except Exception as error:  # Neither library has an error class of its own to catch.
                    hint = f"Delete {repository_folder(REPOSITORY)}, and Helix will download it again."
                    raise Unavailable("The embedding model cannot be loaded.", hint) from error
            return self._loaded


def _runs(encoded: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Which texts go through the model together.

    It picks its int8 scales per run, so company adds about as much noise as the int8 weights do. Only bulk work
    accepts that, for a quarter more speed, and only among texts of one length, so that there is no padding.
    """
    by_length = defaultdict(list)
    for position, ids in enumerate(encoded):
        by_length[len(ids)].append(position)
    for length, positions in by_length.items():
        size = max(TOKENS_PER_RUN // length, 1) if len(encoded) >= BULK_TEXTS else 1
        yield from (positions[start : start + size] for start in range(0, len(positions), size))


def _states(session: Any, token_ids: Sequence[Sequence[int]]) -> Vectors:
    ids = np.array(token_ids, dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    states: Vectors = session.run(None, inputs)[0]
    return states


def _open_tokenizer(path: Path) -> Any:
    tokenizers: Any = importlib.import_module("tokenizers")  # Untyped, since its two major versions differ.

    tokenizer = tokenizers.Tokenizer.from_file(str(path))
    if hasattr(tokenizer, "compile"):  # tokenizers 1.x; sentence-transformers still installs 0.x.
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(max_length=MAX_TOKENS)
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer
