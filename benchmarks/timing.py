"""Times tool calls for the suites that measure latency."""

import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from benchmarks.stores import SCOPE
from tests.support.daemon import call

Action = Callable[[str], Awaitable[object]]
# Long enough that each side runs warm, short enough that both meet the same load on the machine.
BATCH = 20


def searcher(client: Any) -> Action:
    return lambda query: call(client, "memory_search", query=query, scope=SCOPE, k=10)


def noter(client: Any) -> Action:
    note = partial(call, client, "memory_note", scope=SCOPE)
    return lambda text: note(text=text)


async def milliseconds(action: Action, text: str) -> float:
    start = time.perf_counter()
    await action(text)
    return (time.perf_counter() - start) * 1000


async def side_by_side(actions: dict[str, Action], texts: Sequence[str]) -> dict[str, list[float]]:
    """Give each action every text, taking turns. The first batch is a warm-up, and is not counted."""
    times: dict[str, list[float]] = {name: [] for name in actions}
    for start in range(0, len(texts), BATCH):
        for name, action in actions.items():
            times[name] += [await milliseconds(action, text) for text in texts[start : start + BATCH]]
    return {name: taken[BATCH:] for name, taken in times.items()}


def p50(times: Sequence[float]) -> float:
    return float(np.percentile(times, 50))


def p95(times: Sequence[float]) -> float:
    return float(np.percentile(times, 95))
