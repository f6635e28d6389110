"""Measures how fast the judge works while one agent writes without a pause."""

import asyncio
import time
from typing import Any

from benchmarks import corpus, stores
from benchmarks.figures import Figure
from benchmarks.timing import noter

WARM_UP_SECONDS, SECONDS = 15, 45


def figures() -> list[Figure]:
    with stores.running() as helix:
        written, left_waiting = asyncio.run(_write(helix))
    return [
        Figure("One agent that never pauses: notes acknowledged a second", written / SECONDS),
        Figure("  judged a second", (written - left_waiting) / SECONDS, at_least=written / SECONDS),
    ]


async def _write(helix: Any) -> tuple[int, int]:
    """Return how many notes were written once the judge had started, and how far the queue grew meanwhile."""
    sentences = iter(corpus.sentences())
    async with helix.mcp() as client:

        async def write_for(seconds: float) -> tuple[int, int]:
            until, written = time.monotonic() + seconds, 0
            while time.monotonic() < until:
                await noter(client)(next(sentences))
                written += 1
            return written, helix.api("GET", "/status")["pending"]

        _, before = await write_for(WARM_UP_SECONDS)
        written, after = await write_for(SECONDS)
    return written, after - before
