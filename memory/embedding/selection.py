"""Selects the embedder that the settings name, never a substitute, and tracks whether it answers."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache

from memory.core import options, runtime
from memory.core.errors import Unavailable
from memory.core.vectors import Vectors
from memory.embedding.base import Embedder
from memory.embedding.endpoint import EndpointEmbedder, Refused
from memory.embedding.hosted import HostedEmbedder
from memory.embedding.onnx import OnnxEmbedder

RETRY_SECONDS = 10
aside = ThreadPoolExecutor(8, thread_name_prefix="helix-embed")  # For callers that have other work meanwhile.


@dataclass(frozen=True)
class _Failure:
    embedder: Embedder
    error: Unavailable
    at: float


@dataclass
class EmbedderState:
    failure: _Failure | None = None


def current() -> Embedder:
    chosen = options.current()
    return _build(chosen.embedding_model, chosen.embedding_url, chosen.embedding_key_variable)


def embed(texts: Sequence[str]) -> tuple[str, Vectors]:
    """Return the space and the vectors. After a failure, refuse at once for a while, so that recall stays quick."""
    embedder, state = current(), runtime.get(EmbedderState)
    if is_resting() and (error := last_error()):
        raise Unavailable(error.message, error.hint)
    try:
        vectors = embedder.embed(texts)
    except Unavailable as error:
        state.failure = _Failure(embedder, error, time.monotonic())
        raise
    state.failure = None
    return embedder.space, vectors


def last_error() -> Unavailable | None:
    failure = runtime.get(EmbedderState).failure
    return failure.error if failure and failure.embedder is current() else None


def is_resting() -> bool:
    failure = runtime.get(EmbedderState).failure
    if failure is None or failure.embedder is not current():
        return False
    asked = failure.error.pause if isinstance(failure.error, Refused) else 0
    return time.monotonic() - failure.at < max(RETRY_SECONDS, asked)


def release_if_idle() -> None:
    if isinstance(embedder := current(), OnnxEmbedder):
        embedder.release_if_idle()


def try_again_now() -> None:
    runtime.get(EmbedderState).failure = None


@lru_cache(maxsize=1)
def _build(model: str, url: str, key_variable: str) -> Embedder:
    if url:
        return EndpointEmbedder(url=url, model=model, key_variable=key_variable)
    return HostedEmbedder(model) if model else OnnxEmbedder()
