"""Kills real daemons at random moments, and checks after each restart that nothing acknowledged was lost."""

import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import corpus
from benchmarks.crashes.gauge import ACTIVITIES
from benchmarks.crashes.soak import Tally, soak
from benchmarks.figures import Figure

KILLS = 200
SOAKS = 4  # Side by side, since each spends much of its time waiting.


def run() -> list[Figure]:
    first = int(os.environ.get("CRASH_SEED", "1"))
    with ThreadPoolExecutor(SOAKS) as pool:
        tallies = list(pool.map(_soak, range(first, first + SOAKS)))
    kills = sum((tally.kills for tally in tallies), Counter[str]())
    return [
        Figure("Kills", kills.total(), at_least=KILLS),
        *(Figure(f"Kills during {name}", kills[name], at_least=KILLS // 8) for name in ACTIVITIES),
        Figure("Kills with a transaction open", sum(tally.in_transaction for tally in tallies)),
        Figure("Tool writes acknowledged", sum(tally.acknowledged for tally in tallies)),
        Figure("Tool writes cut off, and sent again", sum(tally.resent for tally in tallies)),
        Figure("Restarts after which anything was wrong", sum(len(tally.faults) for tally in tallies), at_most=0),
    ]


def _soak(seed: int) -> Tally:
    def say(line: str) -> None:
        sys.stderr.write(f"Seed {seed}: {line}\n")

    corpus.CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=corpus.CACHE) as folder:
        return soak(Path(folder).resolve(), kills=KILLS // SOAKS, seed=seed, say=say)
