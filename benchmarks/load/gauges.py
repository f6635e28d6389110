"""Samples the daemon's use of resources through the run.

It has levelled off if the last third is like the middle one.
"""

import statistics
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

from benchmarks.figures import Figure

EVERY_SECONDS = 2

Sample = dict[str, float]


class Gauge(NamedTuple):
    unit: str
    summary: Callable[[list[float]], float]
    may_grow_by: float | None


GAUGES = {
    "The daemon's memory": Gauge("MB", statistics.median, 15),
    "The model process's memory": Gauge("MB", max, 30),
    "Threads": Gauge("", statistics.median, 3),
    "Open files and sockets": Gauge("", statistics.median, 8),
    "WAL": Gauge("MB", max, 4),
    "Background work waiting": Gauge("", statistics.median, None),
}


def sample(helix: Any, until: float) -> list[Sample]:
    daemon, wal, samples = psutil.Process(helix.pid), helix.home.store.with_name("strand.db-wal"), []
    while time.monotonic() < until:
        values = [
            daemon.memory_info().rss / 10**6,
            _children_bytes(daemon) / 10**6,
            daemon.num_threads(),
            _open_files(daemon),
            wal.stat().st_size / 10**6,
            helix.api("GET", "/status")["pending"],
        ]
        samples.append({"at": time.monotonic(), **dict(zip(GAUGES, values, strict=True))})
        time.sleep(EVERY_SECONDS)
    return samples


def figures(samples: list[Sample]) -> list[Figure]:
    start, third = samples[0]["at"], (samples[-1]["at"] - samples[0]["at"]) / 3
    found = []
    for name, gauge in GAUGES.items():
        middle = gauge.summary([each[name] for each in samples if third <= each["at"] - start < 2 * third])
        last = gauge.summary([each[name] for each in samples if 2 * third <= each["at"] - start])
        bound = None if gauge.may_grow_by is None else middle + gauge.may_grow_by
        found.append(Figure(f"{name}, middle third", middle, gauge.unit))
        found.append(Figure(f"{name}, last third", last, gauge.unit, at_most=bound))
    return found


def _open_files(daemon: psutil.Process) -> int:
    if sys.platform == "win32":
        return daemon.num_handles()
    return daemon.num_fds()


def _children_bytes(daemon: psutil.Process) -> int:
    total = 0
    for child in daemon.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total
