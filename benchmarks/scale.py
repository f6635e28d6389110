"""Measures large stores: latency, faithfulness to exact search, memory and start-up."""

import asyncio
import subprocess
import sys
import time
from statistics import median
from typing import Any

import psutil

from benchmarks import corpus, stores
from benchmarks.figures import Figure
from benchmarks.timing import milliseconds, p50, p95, searcher, side_by_side

QUERIES = 220
IDLE_SECONDS = 130  # Longer than any timeout after which Helix lets go of something.
STARTS = 3


def run() -> list[Figure]:
    with stores.running(100_000) as helix:
        figures = [_cold_start(helix)]
        asyncio.run(_search(helix))
        figures.append(Figure("Memory at 100,000, straight after 220 searches", _megabytes(helix), "MB"))
        time.sleep(30)
        figures.append(Figure("Idle memory at 100,000, 30 s later", _megabytes(helix), "MB", at_most=200))
        figures.append(_faithfulness(helix, 100_000))
    with stores.running(1_000_000) as helix:
        times = asyncio.run(_search(helix))
        return [
            *figures,
            Figure("Search p50 at 1,000,000", p50(times), "ms"),
            Figure("Search p95 at 1,000,000", p95(times), "ms", at_most=150),
            Figure(
                "First search after two idle minutes, at 1,000,000", asyncio.run(_after_idle(helix)), "ms", at_most=150
            ),
            Figure("Idle memory at 1,000,000", _megabytes(helix), "MB"),
            _faithfulness(helix, 1_000_000),
        ]


async def _search(helix: Any) -> list[float]:
    async with helix.mcp() as client:
        return (await side_by_side({"ours": searcher(client)}, corpus.queries(QUERIES, store_size=100_000)))["ours"]


async def _after_idle(helix: Any) -> float:
    async with helix.mcp() as client:
        await searcher(client)(corpus.sentences()[-2])  # A client's very first call also fetches the tool list.
        await asyncio.sleep(IDLE_SECONDS)
        return await milliseconds(searcher(client), corpus.sentences()[-1])


def _megabytes(helix: Any) -> float:
    daemon = psutil.Process(helix.pid)
    return sum(process.memory_info().rss for process in (daemon, *daemon.children(recursive=True))) / 1e6


def _cold_start(helix: Any) -> Figure:
    async def first_answer(query: str) -> None:
        async with helix.mcp("stdio") as client:
            await searcher(client)(query)
            answered.append(time.perf_counter())

    answered: list[float] = []
    started = []
    for query in corpus.queries(STARTS, store_size=100_000):
        helix.stop()
        started.append(time.perf_counter())
        asyncio.run(first_answer(query))
    seconds = median(end - start for start, end in zip(started, answered, strict=True))
    return Figure("Cold start of shim and daemon to first answer, at 100,000", seconds, "s", at_most=3)


def _faithfulness(helix: Any, size: int) -> Figure:
    helix.stop()
    share = subprocess.check_output([sys.executable, "-m", "benchmarks.faithfulness", helix.home.path])
    return Figure(f"Top 10 against exact vector search at {size:,}", float(share), at_least=0.95)
