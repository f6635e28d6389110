"""Measures a team's strand in Postgres: recall beside SQLite's on the same memories, latency, and daemons writing at
once.
"""

import asyncio
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import corpus, quality, recall_sets, stores
from benchmarks.figures import Figure
from benchmarks.recall_sets import RecallSet
from benchmarks.timing import milliseconds, p50, p95, searcher, side_by_side
from tests.support import postgres
from tests.support.daemon import Helix, call

SIZES = os.environ.get("TEAM_SIZES", "100000,300000")
QUERIES = 220
DAEMONS, AGENTS_EACH, WRITES_EACH = 3, 2, 150
# What docs/postgres.md advises. Writes are synced, as on any real server.
SERVER = {"fsync": "on", "shared_buffers": "2GB", "maintenance_work_mem": "2GB", "max_wal_size": "4GB"}
COMMON = {"HELIX_STRAND_PASSPHRASE": "benchmark", "HELIX_JUDGE_MODEL": "false"}


@dataclass(frozen=True)
class Exam:
    name: str
    given: RecallSet
    k: int


def run() -> list[Figure]:
    if not postgres.BIN:
        print(
            "Teams are not measured: set POSTGRES_BIN to the bin folder of a Postgres with pgvector.", file=sys.stderr
        )
        return []
    server = postgres.Postgres(**SERVER).start()
    try:
        return [figure for size in map(int, SIZES.split(",")) for figure in _at(size, server)]
    finally:
        server.remove()


def _at(size: int, server: Any) -> Iterator[Figure]:
    url, exams = server.new_database(), _exams()
    with stores.running(size, **COMMON) as personal, _members(personal.home.path.parent, url) as team:
        ids = [asyncio.run(quality.load(personal, exam.given)) for exam in exams]
        file, first = personal.home.path.with_name("moving.dna"), team[0]
        personal.run("export", file)
        yield Figure(f"Import of {size:,} into Postgres", _seconds(first, "import", file, "--yes"), "s")
        yield Figure("  then building the vector index", _seconds(first, "wait"), "s")
        server.sql("VACUUM ANALYZE", url=url)  # As autovacuum would, at some point during the timings.
        [(stored,)] = server.sql("SELECT pg_database_size(current_database())", url=url)
        yield Figure("  the database's size", stored / 1e6, "MB")

        for name in dict.fromkeys(exam.name for exam in exams):
            chosen = [(exam, known) for exam, known in zip(exams, ids, strict=True) if exam.name == name]
            in_sqlite = _recall(personal, chosen)
            yield Figure(f"  {name} in SQLite", in_sqlite)
            yield Figure(f"  {name} in Postgres", _recall(first, chosen), at_least=in_sqlite - 0.02)
        times = asyncio.run(_search(personal, first))
        yield Figure("  search p95 in SQLite", p95(times["sqlite"]), "ms")
        yield Figure("  search p50 in Postgres", p50(times["postgres"]), "ms")
        yield Figure("  search p95 in Postgres", p95(times["postgres"]), "ms", at_most=150)
        personal.stop()
        first.stop()
        share = subprocess.check_output([sys.executable, "-m", "benchmarks.faithfulness", first.home.path])
        yield Figure("  top 10 against exact vector search", float(share), at_least=0.95)
        yield from _write_at_once(team, server, url)


def _exams() -> list[Exam]:
    """Return the recall sets to score.

    The developer set goes into the large scope, where the index has to find it. LoCoMo keeps its own small ones.
    """
    developer = recall_sets.developer()
    crowded = RecallSet(
        {key: {**memory, "scope": stores.SCOPE} for key, memory in developer.memories.items()},
        [replace(question, scope=stores.SCOPE) for question in developer.questions if question.answers],
    )
    conversations = [Exam("LoCoMo R@10", recall_sets.locomo(path), 10) for path in recall_sets.locomo_files()]
    return [Exam("developer R@5", crowded, 5), *conversations]


@contextmanager
def _members(folder: Path, url: str) -> Iterator[list[Any]]:
    names = [f"member-{number}" for number in range(DAEMONS)]
    team = [Helix(folder / name, HELIX_DATABASE_URL=url, HELIX_MEMBER_NAME=name, **COMMON) for name in names]
    try:
        team[0].start()
        yield team
    finally:
        for each in team:
            each.stop()


def _seconds(helix: Any, *command: object) -> float:
    start = time.perf_counter()
    helix.run(*command)
    return time.perf_counter() - start


def _recall(helix: Any, exams: list[tuple[Exam, dict[str, str]]]) -> float:
    return fmean(
        each.recall for exam, ids in exams for each in asyncio.run(quality.ask(helix, exam.given, ids, exam.k))
    )


async def _search(personal: Any, member: Any) -> dict[str, list[float]]:
    async with personal.mcp() as one, member.mcp() as other:
        queries = corpus.queries(QUERIES, store_size=100_000)
        return await side_by_side({"sqlite": searcher(one), "postgres": searcher(other)}, queries)


def _write_at_once(team: list[Any], server: Any, url: str) -> Iterator[Figure]:
    """Measure writes from several daemons at once.

    Every third text is one that all the agents write, and must end up as one memory.
    """
    acknowledged: set[tuple[str, str]] = set()

    async def agent(helix: Any, name: str) -> list[float]:
        async def write(text: str) -> None:
            reply = await call(client, "memory_write", content=text, type="episode", scope=stores.SCOPE)
            acknowledged.add((text, reply["ids"][0]))

        texts = [f"Trial {name if number % 3 else 'shared'} {number} ended well" for number in range(WRITES_EACH)]
        async with helix.mcp(agent=name) as client:
            return [await milliseconds(write, text) for text in texts]

    async def everyone() -> list[list[float]]:
        agents = [(helix, f"a{place}{number}") for place, helix in enumerate(team) for number in range(AGENTS_EACH)]
        return await asyncio.gather(*(agent(*each) for each in agents))

    for each in team:
        each.run("wait")
    start = time.perf_counter()
    times = [taken for each in asyncio.run(everyone()) for taken in each]
    yield Figure(
        f"  {DAEMONS} daemons at once, {len(times)} writes", len(times) / (time.perf_counter() - start), "a second"
    )
    yield Figure("    acknowledged, p95", p95(times), "ms")
    team[0].run("wait")
    stored = server.sql("SELECT content, id FROM memory_memory WHERE content LIKE 'Trial % ended well'", url=url)
    yield Figure("    lost", len(acknowledged - set(stored)), at_most=0)
    yield Figure("    doubled", sum(count - 1 for count in Counter(text for text, _ in stored).values()), at_most=0)
    broken = team[0].api("GET", "/history/verify")["first_broken_version"]
    yield Figure("    broken links in the history", int(broken is not None), at_most=0)
