"""Fetches the built-in model once, in a child process, so that the hub's client never weighs on the daemon."""

import logging
import threading
import time
from dataclasses import dataclass

from memory.core import runtime, signals, subprocesses, wakeup
from memory.embedding import selection
from memory.embedding.hub import cached_file
from memory.embedding.onnx import DEFAULT_SPACE, MODEL_FILE, REPOSITORY, TOKENIZER_FILE

logger = logging.getLogger(__name__)

RETRY_SECONDS = 300
_QUIET = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}


@dataclass
class Download:
    fraction: float = 0.0
    ended_at: float | None = None


@dataclass
class Downloads:
    latest: Download | None = None


def is_needed() -> bool:
    if selection.current().space != DEFAULT_SPACE:
        return False
    return not all(cached_file(REPOSITORY, name) for name in (MODEL_FILE, TOKENIZER_FILE))


def running() -> Download | None:
    latest = runtime.get(Downloads).latest
    return latest if latest and latest.ended_at is None else None


def start_if_needed() -> None:
    latest = runtime.get(Downloads).latest
    if latest and (latest.ended_at is None or time.monotonic() - latest.ended_at < RETRY_SECONDS):
        return
    if is_needed():
        runtime.get(Downloads).latest = latest = Download()
        threading.Thread(target=_run, args=[latest], name="helix-download", daemon=True).start()


def _run(download: Download) -> None:
    try:
        with subprocesses.start(
            "memory.embedding.fetch", REPOSITORY, TOKENIZER_FILE, MODEL_FILE, settings=_QUIET
        ) as child:
            for line in child.stdout or ():
                download.fraction = float(line)
                signals.progressed.send_robust(Download)
            logger.info("model download ended", extra={"exit_code": child.wait()})
    finally:
        selection.try_again_now()
        download.ended_at = time.monotonic()
        wakeup.wake_worker()
