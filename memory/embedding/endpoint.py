"""Embeddings from an OpenAI-compatible server: OpenAI, Gemini's compatible base, or Ollama's `/v1`."""

import json
import os
from collections.abc import Sequence
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request

import numpy as np

from memory.core.errors import Unavailable
from memory.core.outbound import opener_for
from memory.core.vectors import Vectors, unit_rows

BATCH = 64  # Gemini takes at most 100 texts a request.
QUERY_TIMEOUT_SECONDS = 10
BATCH_TIMEOUT_SECONDS = 120
_FIXES = {
    401: "Check the key in the variable that `embedding_key_variable` names.",
    403: "Check that the key may use this model.",
    404: "Check `embedding_url` and `embedding_model`.",
    429: "It is over its rate limit or quota; Helix will try again.",
}


class EndpointEmbedder:
    is_quick = False

    def __init__(self, *, url: str, model: str, key_variable: str) -> None:
        self.url, self.model, self.key_variable = url.rstrip("/"), model, key_variable
        self.space = f"{urlsplit(url).netloc}/{model}"
        self._opener = opener_for(url)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.concatenate([self._ask(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)])

    def _ask(self, texts: Sequence[str]) -> Vectors:
        timeout = QUERY_TIMEOUT_SECONDS if len(texts) == 1 else BATCH_TIMEOUT_SECONDS
        try:
            with self._opener.open(self._request(texts), timeout=timeout) as response:
                items = sorted(json.load(response)["data"], key=lambda item: item.get("index", 0))
            vectors = np.array([item["embedding"] for item in items], dtype=np.float32)
            if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
                raise ValueError("wrong shape")
        except HTTPError as error:
            fix = _FIXES.get(error.code, "Helix will try again.")
            raise Unavailable(f"The embedding server answered {error.code}.", fix) from None
        except (OSError, HTTPException):
            raise Unavailable(
                "The embedding server cannot be reached.", "Start it, or check `embedding_url`."
            ) from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Unavailable("The embedding server's reply is not embeddings.", _FIXES[404]) from None
        return unit_rows(vectors)

    def _request(self, texts: Sequence[str]) -> Request:
        if not self.model:
            raise Unavailable("No model is set for the embedding server.", "Run `helix config embedding_model NAME`.")
        body = json.dumps({"model": self.model, "input": list(texts)}).encode()
        request = Request(f"{self.url}/embeddings", body, {"Content-Type": "application/json"})
        if self.key_variable:
            if not (key := os.environ.get(self.key_variable)):
                raise Unavailable(
                    f"The daemon was started without {self.key_variable}.",
                    "Run `helix stop`, then `helix` from a shell that has it.",
                )
            request.add_unredirected_header("Authorization", f"Bearer {key}")
        return request
