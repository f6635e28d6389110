"""Shows progress bars for work that the daemon is doing. They go to stderr, and only to a terminal."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from helix_sdk.errors import HelixError
from helix_site.cli.common import api

FIRST_POLL_SECONDS = 0.02
SLOWEST_POLL_SECONDS = 1.0


@contextmanager
def bar() -> Iterator[Callable[[str, float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        line = progress.add_task("", total=1, visible=False)
        yield lambda label, fraction: progress.update(line, description=label, completed=fraction, visible=True)


def follow(task: dict[str, Any], label: str) -> Any:
    """Wait for a task, and return its result."""
    pauses = _pauses()
    with bar() as show:
        while task["state"] == "running":
            show(label, task["fraction"])
            time.sleep(next(pauses))
            task = api("GET", f"/tasks/{task['id']}")
    if error := task["error"]:
        raise HelixError(error["message"], error["hint"], code=error["code"])
    return task["result"]


def await_background(*, until: Callable[[dict[str, Any]], bool] = lambda status: False) -> dict[str, Any]:
    """Wait until nothing is pending or `until` holds, and return the last status."""
    most, pauses = 1, _pauses()
    with bar() as show:
        while (status := api("GET", "/status"))["pending"] and not until(status):
            most = max(most, status["pending"])
            if status["download"] is not None:
                show("Downloading the model", status["download"])
            else:
                show("Embedding" if status["unembedded"] else "Learning", 1 - status["pending"] / most)
            time.sleep(next(pauses))
    last: dict[str, Any] = status
    return last


def _pauses() -> Iterator[float]:
    pause = FIRST_POLL_SECONDS
    while True:
        yield pause
        pause = min(pause * 1.3, SLOWEST_POLL_SECONDS)
