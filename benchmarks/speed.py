"""Measures search and write times beside the peer's, in one run, through the official MCP client."""

import asyncio
import tempfile
import time
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import corpus, peer, stores
from benchmarks.figures import Figure
from benchmarks.timing import milliseconds, noter, p50, p95, searcher, side_by_side

QUERIES = 320
WRITES = 80
INGESTED = 10_000


def run() -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        return asyncio.run(_measure(Path(scratch)))


async def _measure(scratch: Path) -> list[Figure]:
    async with AsyncExitStack() as stack:
        peers_store = await peer.copy_of_store("store", corpus.sentences()[:5_000], scratch)
        other = await stack.enter_async_context(peer.connected(peers_store))
        small, medium, large = (stack.enter_context(stores.running(size)) for size in (5_000, 10_000, 100_000))
        clients = {
            "5,000": small.mcp(),
            "stdio": small.mcp("stdio"),
            "10,000": medium.mcp(),
            "100,000": large.mcp(),
        }
        ours = {name: await stack.enter_async_context(client) for name, client in clients.items()}
        searches = await side_by_side(
            {"peer": partial(peer.search, other), **{name: searcher(client) for name, client in ours.items()}},
            corpus.queries(QUERIES, store_size=5_000),
        )
        # One after the other, or the work that we do after acknowledging would slow the peer.
        texts = corpus.sentences()[-WRITES:]
        writes = await side_by_side({"peer": partial(peer.store, other)}, texts)
        writes |= await side_by_side({"5,000": noter(ours["5,000"])}, texts)
    peer_rate = 1000 * len(writes["peer"]) / sum(writes["peer"])
    # With the other servers gone, so that none of their background work shares the two cores.
    with stores.running(10_000) as helix:
        async with helix.mcp() as client:
            return [
                *_search_figures(searches),
                *_write_figures(writes),
                *await _ingest(helix, client, scratch, peer_rate),
            ]


def _search_figures(times: dict[str, list[float]]) -> list[Figure]:
    peer_p50, peer_p95 = p50(times["peer"]), p95(times["peer"])
    return [
        Figure("Peer: search p50 at 5,000", peer_p50, "ms"),
        Figure("Peer: search p95 at 5,000", peer_p95, "ms"),
        Figure("Search p50 at 5,000", p50(times["5,000"]), "ms", at_most=peer_p50 / 2),
        Figure("Search p50 at 5,000, through the stdio shim", p50(times["stdio"]), "ms", at_most=peer_p50 / 2),
        Figure("Search p50 at 10,000", p50(times["10,000"]), "ms"),
        Figure("Search p50 at 100,000", p50(times["100,000"]), "ms", at_most=2 * p50(times["10,000"])),
        Figure("Search p95 at 100,000", p95(times["100,000"]), "ms", at_most=peer_p95),
    ]


def _write_figures(times: dict[str, list[float]]) -> list[Figure]:
    return [
        Figure("Peer: write p50 at 5,000", p50(times["peer"]), "ms"),
        Figure("Write acknowledgement p50 at 5,000", p50(times["5,000"]), "ms", at_most=p50(times["peer"]) / 5),
    ]


async def _ingest(helix: Any, client: Any, scratch: Path, peer_rate: float) -> list[Figure]:
    """Time one import alone, for its rate, then another with an agent searching beside it."""
    alone, watched = scratch / "alone.jsonl", scratch / "watched.jsonl"
    corpus.write_json_lines(alone, corpus.sentences()[10_000 : 10_000 + INGESTED], stores.SCOPE)
    corpus.write_json_lines(watched, corpus.sentences()[30_000 : 30_000 + INGESTED], stores.SCOPE)
    start = time.perf_counter()
    helix.run("ingest", alone, "--as-is")
    helix.wait()
    rate = INGESTED / (time.perf_counter() - start)

    importing = asyncio.create_task(asyncio.to_thread(helix.run, "ingest", watched, "--as-is"))
    search, queries, times = searcher(client), corpus.queries(QUERIES, store_size=10_000), list[float]()
    while not importing.done():
        times.append(await milliseconds(search, queries[len(times) % QUERIES]))
        await asyncio.sleep(0.05)
    await importing
    return [
        Figure("Peer: load rate", peer_rate, "a second"),
        Figure("`ingest --as-is`, embedding included", rate, "a second", at_least=30 * peer_rate),
        Figure("Search p95 during an ingest", p95(times), "ms", at_most=150),
    ]
