"""Measures start, search and write beside mcp-memory-service and mem0, on real commit messages, in one run."""

import asyncio
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import corpus, peer, stores
from benchmarks.figures import Figure
from benchmarks.repositories import SDK, clone, git
from benchmarks.timing import BATCH, milliseconds, noter, p50, searcher, side_by_side

REPOSITORIES = [SDK, "pydantic/pydantic-ai"]
STORED, WRITES, QUERIES, STARTS = 3000, 120, 120, 5
MAX_MESSAGE_CHARS = 600
MEM0 = corpus.CACHE / "mem0"
MEM0_REQUIREMENTS = ["mem0ai==2.2.1", "onnxruntime", "tokenizers<1"]

Mem0 = Callable[[str, str], float]


def run() -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        return asyncio.run(_measure(Path(scratch)))


async def prepare(scratch: Path) -> tuple[list[str], Path, Path]:
    """Return the messages, and a copy of each peer's store of the first ones."""
    messages = _commit_messages(scratch)
    service_store = await peer.copy_of_store("commits", messages[:STORED], scratch)
    if not (kept := MEM0 / "commits").exists():
        with _mem0(scratch / "draft") as mem0:
            for message in messages[:STORED]:
                mem0("write", message)
        shutil.move(scratch / "draft", kept)
    return messages, service_store, Path(shutil.copytree(kept, scratch / "mem0"))


async def _measure(scratch: Path) -> list[Figure]:
    messages, service_store, mem0_store = await prepare(scratch)
    queries = [message.partition("\n")[0] for message in messages[: STORED : STORED // QUERIES]]
    new = messages[STORED : STORED + WRITES]
    with stores.running() as helix:
        corpus.write_json_lines(scratch / "commits.jsonl", messages[:STORED], stores.SCOPE)
        helix.run("ingest", scratch / "commits.jsonl", "--as-is")
        helix.wait()
        starts = [await _starts(helix, service_store, mem0_store, queries[0]) for _ in range(STARTS)]
        async with helix.mcp("stdio") as ours, peer.connected(service_store) as service:
            searches = await side_by_side({"helix": searcher(ours), "service": partial(peer.search, service)}, queries)
            writes = await side_by_side({"service": partial(peer.store, service)}, new)
            with _mem0(mem0_store) as mem0:
                searches["mem0"] = [mem0("search", query) for query in queries][BATCH:]
                writes["mem0"] = [mem0("write", text) for text in new][BATCH:]
            # Last, or the work that Helix does after acknowledging would slow the others.
            writes["helix"] = [await milliseconds(noter(ours), text) for text in new][BATCH:]
    start = {name: [each[name] for each in starts] for name in starts[0]}
    return [*_compared("Start to first search", start), *_compared("Search", searches), *_compared("Write", writes)]


async def _starts(helix: Any, service_store: Path, mem0_store: Path, query: str) -> dict[str, float]:
    """Time each from no process to its first answer. Helix's shim has to start the daemon."""
    helix.stop()
    times, start = {}, time.perf_counter()
    async with helix.mcp("stdio", mode="legacy") as ours:
        await searcher(ours)(query)
        times["helix"] = time.perf_counter() - start
    helix.stop()
    start = time.perf_counter()
    async with peer.connected(service_store) as service:
        await peer.search(service, query)
        times["service"] = time.perf_counter() - start
    start = time.perf_counter()
    with _mem0(mem0_store) as mem0:
        mem0("search", query)
        times["mem0"] = time.perf_counter() - start
    return {name: seconds * 1000 for name, seconds in times.items()}


def _compared(action: str, times: dict[str, list[float]]) -> list[Figure]:
    service, mem0 = p50(times["service"]), p50(times["mem0"])
    return [
        Figure(f"{action} p50: mcp-memory-service", service, "ms"),
        Figure(f"{action} p50: mem0", mem0, "ms"),
        Figure(f"{action} p50: Helix", p50(times["helix"]), "ms", at_most=min(service, mem0)),
    ]


def _commit_messages(scratch: Path) -> list[str]:
    """Oldest first, so that later commits do not change which are stored."""
    messages = []
    for name in REPOSITORIES:
        log = git(clone(name, scratch / name), "log", "--reverse", "--no-merges", "-z", "--format=%B")
        messages += [message.strip()[:MAX_MESSAGE_CHARS] for message in log.split("\0") if len(message.split()) > 3]
    return list({message.casefold(): message for message in messages}.values())


@contextmanager
def _mem0(data: Path) -> Iterator[Mem0]:
    python = MEM0 / "venv" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", MEM0 / "venv"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *MEM0_REQUIREMENTS], check=True)
    data.mkdir(exist_ok=True)
    quiet = {"MEM0_TELEMETRY": "False", "ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}
    with subprocess.Popen(
        [python, "-P", Path(__file__).with_name("mem0_driver.py"), data, peer.MODEL_FOLDER],
        env={"HOME": str(data), "MEM0_DIR": str(data), **quiet},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as child:

        def ask(action: str, text: str) -> float:
            assert child.stdin and child.stdout
            print(json.dumps([action, text]), file=child.stdin, flush=True)
            return float(child.stdout.readline())

        yield ask
