"""Search and write times beside the last release's, in one run, through the official MCP client."""

import asyncio
import io
import shutil
import subprocess
import tarfile
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from benchmarks import corpus, stores
from benchmarks.figures import Figure
from benchmarks.timing import BATCH, milliseconds, noter, p50, p95, searcher, side_by_side

RELEASE = "a3564ed"
SIZE = 5000
QUERIES = 820
WRITES = 420
MAX_SLOWDOWN = 1.05


def run() -> list[Figure]:
    return asyncio.run(_measure())


def release_source() -> Path:
    """Return a folder that, on `PYTHONPATH`, makes this environment's commands run the release's code."""
    folder, top = corpus.CACHE.resolve() / f"release-{RELEASE}", Path(__file__).parents[1]
    if not folder.exists():
        archive = subprocess.run(["git", "-C", top, "archive", RELEASE], check=True, capture_output=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        shutil.move(folder / "sdks/python/helix_sdk", folder)
        shutil.copytree(top / "helix_site/assets", folder / "helix_site/assets")
    return folder


async def _measure() -> list[Figure]:
    sides = {"release": {"PYTHONPATH": str(release_source())}, "now": {}}
    async with AsyncExitStack() as stack:
        # The judge works after a write's reply, and would only make the wait between turns longer.
        daemons = {
            name: stack.enter_context(stores.running(0, HELIX_JUDGE_MODEL="false", **environment))
            for name, environment in sides.items()
        }
        for helix in daemons.values():
            _fill(helix)
        clients = {name: await stack.enter_async_context(helix.mcp()) for name, helix in daemons.items()}
        searches = await side_by_side(
            {name: searcher(client) for name, client in clients.items()}, corpus.queries(QUERIES, store_size=SIZE)
        )
        writes = await _writes(daemons, clients)
    return [*_compared("Search", searches), *_compared("Write acknowledgement", writes)]


def _fill(helix: Any) -> None:
    lines = helix.home.path.with_suffix(".jsonl")
    corpus.write_json_lines(lines, corpus.sentences()[:SIZE], stores.SCOPE)
    helix.run("ingest", lines, "--as-is")
    helix.wait()


async def _writes(daemons: dict[str, Any], clients: dict[str, Any]) -> dict[str, list[float]]:
    """Take turns, and let each side finish its background work before the other is timed."""
    texts, times = corpus.sentences()[-WRITES:], {name: list[float]() for name in clients}
    for start in range(0, WRITES, BATCH):
        for name, client in clients.items():
            times[name] += [await milliseconds(noter(client), text) for text in texts[start : start + BATCH]]
            daemons[name].wait()
    return {name: taken[BATCH:] for name, taken in times.items()}


def _compared(action: str, times: dict[str, list[float]]) -> list[Figure]:
    now, release = times["now"], times["release"]
    return [
        Figure(f"{action} p50 at {SIZE:,}, in the release", p50(release), "ms"),
        Figure(f"{action} p50, against the release", p50(now) / p50(release), "times", at_most=MAX_SLOWDOWN),
        Figure(f"{action} p95, against the release", p95(now) / p95(release), "times"),
    ]
