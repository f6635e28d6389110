"""Times export, import and merge through the command line, with the peak memory of the daemon and its children."""

import json
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from benchmarks import corpus, stores
from benchmarks.figures import Figure

SMALL, LARGE = 10_000, 100_000
CHANGES = 100
MAX_SECONDS, MAX_MEGABYTES = 30, 500
SEALED = {"HELIX_STRAND_PASSPHRASE": "benchmark"}


@dataclass
class Cost:
    seconds: float = 0
    megabytes: float = 0


def run() -> list[Figure]:
    small, large = _measure(SMALL), _measure(LARGE)
    growth = [
        Figure(
            f"{later.name.partition(',')[0]}: time at {LARGE:,} over time at {SMALL:,}", later.value / first.value, "×"
        )
        for first, later in zip(small[:2], large[:2], strict=True)
    ]
    return [*small, *large, *growth]


def _measure(size: int) -> list[Figure]:
    stores.cached_home(size)
    with (
        tempfile.TemporaryDirectory(dir=corpus.CACHE) as folder,
        stores.running(size) as source,
        stores.running() as copy,
    ):
        file = Path(folder).resolve() / "all.dna"
        export, restore = _command(source, "export", file), _command(copy, "import", file)
        status, file_size = copy.api("GET", "/status"), file.stat().st_size
        if status["memories"] != source.api("GET", "/status")["memories"]:
            raise RuntimeError("the import lost memories")
        nothing_new = _command(copy, "merge", file)
        for memory in source.api("GET", "/memories", scope=stores.SCOPE, limit=CHANGES)["memories"]:
            source.api("PATCH", f"/memories/{memory['id']}", {"content": f"Revised: {memory['content']}"})
        source.run("export", file, **SEALED)
        source.stop()
        with _watching(copy) as merge:
            merged = json.loads(copy.run("merge", file, "--yes", "--json", **SEALED).stdout)
        if merged["diff"]["total"] < CHANGES:
            raise RuntimeError("the merge lost changes")
    return [
        Figure(f"Export, {size:,} memories", export.seconds, "s", at_most=MAX_SECONDS),
        Figure(f"Import, {size:,} memories", restore.seconds, "s", at_most=MAX_SECONDS),
        Figure(f"Export, {size:,}: the daemon's peak", export.megabytes, "MB", at_most=MAX_MEGABYTES),
        Figure(f"Import, {size:,}: the daemon's peak", restore.megabytes, "MB", at_most=MAX_MEGABYTES),
        Figure(f"Import, {size:,}: left to embed", status["unembedded"], at_most=0),
        Figure(f"File, {size:,} memories", file_size / 1e6, "MB"),
        Figure(f"Merge into {size:,}, nothing new (reading the file)", nothing_new.seconds, "s"),
        Figure(f"Merge into {size:,}, {CHANGES} changes", merge.seconds, "s"),
    ]


def _command(helix: Any, name: str, file: Path) -> Cost:
    with _watching(helix) as cost:
        helix.run(name, file, "--yes", **SEALED)
    return cost


@contextmanager
def _watching(helix: Any) -> Iterator[Cost]:
    cost, daemon, done = Cost(), psutil.Process(helix.pid), threading.Event()

    def sample() -> None:
        while not done.wait(0.1):
            cost.megabytes = max(cost.megabytes, _megabytes(daemon))

    sampler, started = threading.Thread(target=sample), time.perf_counter()
    sampler.start()
    try:
        yield cost
    finally:
        cost.seconds = time.perf_counter() - started
        done.set()
        sampler.join()


def _megabytes(daemon: psutil.Process) -> float:
    total = 0
    for process in (daemon, *daemon.children()):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6
