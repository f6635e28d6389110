"""Runs models in a child process that starts on demand."""

import importlib.util
import threading
import time
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from memory.core.errors import Unavailable
from memory.core.vectors import Vectors, unit_rows
from memory.modelhost.judge_model import JUDGE_MODEL, Probabilities
from memory.modelhost.process import Child, ChildGone
from memory.modelhost.protocol import Failure, Message, Task

BATCH_SIZE = 16  # Callers take turns between batches, so a bulk import cannot starve a search.
MAX_BACKOFF_SECONDS = 3600.0


def is_installed() -> bool:
    """Tell whether the `full` extra is present, without importing it."""
    return all(importlib.util.find_spec(name) for name in ("sentence_transformers", "torch"))


class Interrupted(Unavailable):
    """The process died once, and may be asked again at once."""


class _Setback(NamedTuple):
    message: str
    hint: str
    pause: float
    retry_at: float


class ModelHost:
    """Calls models in the child process from any thread. A failure is `Unavailable`, and a later call tries again."""

    def __init__(
        self, *, idle_seconds: float = 120.0, answer_seconds: float = 180.0, backoff_seconds: float = 60.0
    ) -> None:
        self._idle_seconds = idle_seconds
        self._answer_seconds = answer_seconds
        self._backoff_seconds = backoff_seconds
        self._lock = threading.Lock()
        self._child: Child | None = None
        self._setbacks: dict[str, _Setback] = {}

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.pid if child else None

    def embed(self, model: str, texts: Sequence[str]) -> Vectors:
        """Return one unit-length row per text, from a sentence-transformers model given by name or folder."""
        if not texts:
            return np.empty((0, 0), dtype=np.float32)
        name = str(Path(model).expanduser()) if model.startswith("~/") else model
        return unit_rows(np.array(self._rows(Task.EMBED, name, [_encodable(text) for text in texts]), dtype=np.float32))

    def judge(self, pairs: Sequence[tuple[str, str]], *, second: bool = False) -> list[Probabilities]:
        """Return the judge's probabilities for each older and newer text, or those of its `second` adapter."""
        task = Task.SECOND_OPINION if second else Task.JUDGE
        inputs = [(_encodable(old), _encodable(new)) for old, new in pairs]
        return [Probabilities(*row) for row in self._rows(task, JUDGE_MODEL, inputs)]

    def close(self) -> None:
        """End the child now, even in the middle of a call. A later call starts another."""
        if child := self._child:
            child.kill()
        with self._lock:
            self._discard_child()

    def _rows(self, task: Task, model: str, inputs: Sequence[object]) -> list[list[float]]:
        batches = (inputs[start : start + BATCH_SIZE] for start in range(0, len(inputs), BATCH_SIZE))
        return list(chain.from_iterable(self._run(task, model, batch) for batch in batches))

    def _run(self, task: Task, model: str, inputs: Sequence[object]) -> list[list[float]]:
        if task is Task.EMBED and not is_installed():
            raise Unavailable(f"{model} needs sentence-transformers.", "Install Helix with the `full` extra.")
        with self._lock:
            setback = self._setbacks.get(model)
            if setback and time.monotonic() < setback.retry_at:
                raise Unavailable(setback.message, setback.hint)
            try:
                reply = self._ask({"task": task, "model": model, "inputs": inputs})
            except (ChildGone, OSError):
                hint = "It starts again when next needed. If this keeps happening, check the free memory."
                raise self._set_back(model, "The model process stopped or hung.", hint, first_pause=0) from None
            if reply.get("failure") == Failure.LOAD:
                hint = "Check its name or folder. Its first use needs the network, and it may not bring its own code."
                message = f"Cannot load the model {model} ({reply['cause']})."
                raise self._set_back(model, message, hint, first_pause=self._backoff_seconds)
            self._setbacks.pop(model, None)
        if "failure" in reply:
            raise Unavailable(f"{model} failed on this input ({reply['cause']}).", "Try again, or use another model.")
        rows: list[list[float]] = reply["rows"]
        return rows

    def _ask(self, request: Message) -> Message:
        if self._child and self._child.pid:
            try:
                return self._child.ask(request, self._answer_seconds)
            except ChildGone:
                if not self._child.left_when_idle:  # Otherwise its idle time ran out just as the request was sent.
                    raise
        self._discard_child()
        self._child = Child(self._idle_seconds)
        return self._child.ask(request, self._answer_seconds)

    def _discard_child(self) -> None:
        if self._child:
            self._child.close()
        self._child = None

    def _set_back(self, model: str, message: str, hint: str, *, first_pause: float) -> Unavailable:
        """Pause the model, twice as long after each failure in a row, since an attempt may import torch again."""
        earlier = self._setbacks.get(model)
        pause = min(max(2 * earlier.pause, self._backoff_seconds), MAX_BACKOFF_SECONDS) if earlier else first_pause
        self._setbacks[model] = _Setback(message, hint, pause, time.monotonic() + pause)
        return (Unavailable if pause else Interrupted)(message, hint)


def _encodable(text: str) -> str:
    """Replace lone surrogates, which JSON lets in and tokenizers refuse."""
    return text.encode(errors="replace").decode()
