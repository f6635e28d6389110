"""Gets embeddings from an OpenAI-compatible server: OpenAI, Gemini's compatible base, or Ollama's `/v1`."""

import json
import os
from collections.abc import Sequence
from urllib.parse import urlsplit

import numpy as np

from memory.core.errors import Unavailable
from memory.core.outbound import asked_delay, post_json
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


class Refused(Unavailable):
    """Signals an error response, and how many seconds the server asked to be left alone for."""

    def __init__(self, status: int, pause: float) -> None:
        super().__init__(f"The embedding server answered {status}.", _FIXES.get(status, "Helix will try again."))
        self.pause = pause


class EndpointEmbedder:
    is_quick = False

    def __init__(self, *, url: str, model: str, key_variable: str) -> None:
        self.url, self.model, self.key_variable = url.rstrip("/"), model, key_variable
        self.space = f"{urlsplit(url).netloc}/{model}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.concatenate([self._ask(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)])

    def _ask(self, texts: Sequence[str]) -> Vectors:
        timeout = QUERY_TIMEOUT_SECONDS if len(texts) == 1 else BATCH_TIMEOUT_SECONDS
        if not self.model:
            raise Unavailable("No model is set for the embedding server.", "Run `helix config embedding_model NAME`.")
        body = {"model": self.model, "input": list(texts)}
        try:
            with post_json(f"{self.url}/embeddings", body, headers=self._key_header(), timeout=timeout) as response:
                if response.status >= 300:
                    raise Refused(response.status, asked_delay(response.headers) or 0)
                items = sorted(json.loads(response.read())["data"], key=lambda item: item.get("index", 0))
            vectors = np.array([item["embedding"] for item in items], dtype=np.float32)
            if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
                raise ValueError("wrong shape")
        except OSError:
            raise Unavailable(
                "The embedding server cannot be reached.", "Start it, or check `embedding_url`."
            ) from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Unavailable("The embedding server's reply is not embeddings.", _FIXES[404]) from None
        return unit_rows(vectors)

    def _key_header(self) -> dict[str, str]:
        if not self.key_variable:
            return {}
        if not (key := os.environ.get(self.key_variable)):
            raise Unavailable(
                f"The daemon was started without {self.key_variable}.",
                "Run `helix stop`, then `helix` from a shell that has it.",
            )
        return {"Authorization": f"Bearer {key}"}
