"""Search and write times beside the last release's, in one run, through the official MCP client."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from benchmarks import corpus, stores
from benchmarks.figures import Figure
from benchmarks.timing import BATCH, milliseconds, noter, p50, p95, searcher, side_by_side

TINY, SMALL, LARGE = 500, 5000, 1_000_000  # Only the first is small enough for late interaction.
QUERIES = 820
WRITES = 420
MAX_SLOWDOWN = 1.05


def run() -> list[Figure]:
    return asyncio.run(_measure())


async def _measure() -> list[Figure]:
    async with _both(TINY) as (_, clients):
        tiny = await _searches(clients, SMALL)
    async with _both(SMALL) as (daemons, clients):
        searches, writes = await _searches(clients, SMALL), await _writes(daemons, clients)
    async with _both(LARGE) as (_, clients):
        large = await _searches(clients, stores.LARGEST_EMBEDDED)
    return [
        *_compared(f"Search at {TINY:,}", tiny),
        *_compared(f"Search at {SMALL:,}", searches, p50=MAX_SLOWDOWN),
        *_compared(f"Write at {SMALL:,}", writes, p50=MAX_SLOWDOWN),
        *_compared(f"Search at {LARGE:,}", large, p95=1.0),
    ]


@asynccontextmanager
async def _both(size: int) -> AsyncIterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Run the release and today's code on the same memories. Yields their daemons and their clients."""
    async with AsyncExitStack() as stack:
        # The judge works after a write's reply, and would only make the wait between turns longer.
        daemons = {
            name: stack.enter_context(running(size, HELIX_JUDGE_MODEL="false"))
            for name, running in (("release", stores.running_release), ("now", stores.running))
        }
        yield daemons, {name: await stack.enter_async_context(helix.mcp()) for name, helix in daemons.items()}


async def _searches(clients: dict[str, Any], store_size: int) -> dict[str, list[float]]:
    searchers = {name: searcher(client) for name, client in clients.items()}
    return await side_by_side(searchers, corpus.queries(QUERIES, store_size=store_size))


async def _writes(daemons: dict[str, Any], clients: dict[str, Any]) -> dict[str, list[float]]:
    """Take turns, and let each side finish its background work before the other is timed."""
    texts, times = corpus.sentences()[-WRITES:], {name: list[float]() for name in clients}
    for start in range(0, WRITES, BATCH):
        for name, client in clients.items():
            times[name] += [await milliseconds(noter(client), text) for text in texts[start : start + BATCH]]
            daemons[name].wait()
    return {name: taken[BATCH:] for name, taken in times.items()}


def _compared(action: str, times: dict[str, list[float]], **at_most: float) -> list[Figure]:
    figures = []
    for percentile in (p50, p95):
        name, now, release = percentile.__name__, percentile(times["now"]), percentile(times["release"])
        figures += [
            Figure(f"{action}, {name} in the release", release, "ms"),
            Figure("  now, against that", now / release, "times", at_most=at_most.get(name)),
        ]
    return figures
