"""Starts, calls and ends one child process."""

import contextlib
import threading
from typing import IO, cast

from memory.core import subprocesses
from memory.modelhost.protocol import Message, receive, send

DOWNLOAD_SECONDS = 1800.0
_SETTINGS = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "DISABLE_SAFETENSORS_CONVERSION": "1",  # transformers would otherwise ask the hub to convert older weights.
    "TOKENIZERS_PARALLELISM": "false",
    "HF_DEACTIVATE_ASYNC_LOAD": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class ChildGone(Exception):
    """The process ended, or was ended for its silence, before it replied."""


class Child:
    def __init__(self, idle_seconds: float) -> None:
        self._process = subprocesses.start("memory.modelhost.child", str(idle_seconds), settings=_SETTINGS)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        # Without this, a child that left when idle would linger as a zombie until the next call.
        threading.Thread(target=self._process.wait, name="model-reaper", daemon=True).start()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process.poll() is None else None

    @property
    def left_when_idle(self) -> bool:
        return self._process.returncode == 0

    def ask(self, request: Message, patience: float) -> Message:
        reply = self._await_reply(patience, request)
        return self._await_reply(DOWNLOAD_SECONDS) if "downloading" in reply else reply

    def kill(self) -> None:
        """End the process from any thread. A call in progress raises `ChildGone`."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for pipe in (self._requests, self._replies):
            with contextlib.suppress(OSError):
                pipe.close()

    def _await_reply(self, patience: float, request: Message | None = None) -> Message:
        # Pipes have no portable timeout. Killing the child frees a blocked write as well as a blocked read.
        watchdog = threading.Timer(patience, self.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            if request is not None:
                send(self._requests, request)
            return receive(self._replies)
        except (EOFError, OSError, ValueError):
            self.close()
            raise ChildGone from None
        finally:
            watchdog.cancel()
