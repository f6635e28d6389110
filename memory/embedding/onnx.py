"""The default embedder: all-MiniLM-L6-v2 as an int8 ONNX file, small enough to live in the daemon."""

import importlib
import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from memory.embedding.base import Vectors, unit_rows
from memory.embedding.hub import cached_file
from memory.errors import Unavailable

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
DEFAULT_SPACE = f"onnx/{REPOSITORY}"
MAX_TOKENS = 256


class OnnxEmbedder:
    space = DEFAULT_SPACE
    is_quick = True

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None

    def embed(self, texts: Sequence[str]) -> Vectors:
        session, tokenizer = self._load()
        # One text a run: the model picks its int8 scales per batch, so batch mates would change a text's vector.
        return unit_rows(np.stack([_mean_state(session, tokenizer.encode(text).ids) for text in texts]))

    def _load(self) -> tuple[Any, Any]:
        with self._lock:
            if self._loaded is None:
                model, tokenizer = (cached_file(REPOSITORY, name) for name in (MODEL_FILE, TOKENIZER_FILE))
                if model is None or tokenizer is None:
                    raise Unavailable("The embedding model is not downloaded yet.", "`helix status` shows progress.")
                self._loaded = _open_session(model), _open_tokenizer(tokenizer)
            return self._loaded


def _mean_state(session: Any, token_ids: Sequence[int]) -> Vectors:
    ids = np.array([token_ids], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    state: Vectors = session.run(None, inputs)[0][0].mean(axis=0)
    return state


def _open_session(path: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, at import.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Callers run side by side instead, so a bulk import cannot starve a search.
    options.enable_cpu_mem_arena = False  # The arena never gives memory back.
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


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
