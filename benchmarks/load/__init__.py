"""Runs sixteen agents and two dashboards on one daemon, for ten minutes or `LOAD_SECONDS`."""

import asyncio
import json
import os
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import psutil

from benchmarks import corpus, stores
from benchmarks.figures import Figure
from benchmarks.load import facts, gauges, non_stop
from benchmarks.load.agent import MIX, Agent
from benchmarks.load.ledger import Ledger
from benchmarks.load.watching import watch

AGENTS, PROJECTS, STORED_AT_START = 16, 4, 4000
QUIET_SECONDS = 45


def run() -> list[Figure]:
    seconds, ledger = float(os.environ.get("LOAD_SECONDS", 600)), Ledger()
    with stores.running() as helix, ThreadPoolExecutor(2) as pool:
        agents = [Agent(helix, ledger, number, project=f"shop{number // 2 % PROJECTS}") for number in range(AGENTS)]
        _fill(helix, sorted({agent.scope for agent in agents}))
        daemon, until = helix.pid, time.monotonic() + seconds
        watching, sampling = pool.submit(watch, helix, until), pool.submit(gauges.sample, helix, until)
        asyncio.run(_all_work(agents, until))
        watched, samples = watching.result(), sampling.result()
        (corpus.CACHE / "load-samples.json").write_text(json.dumps(samples), encoding="utf-8")
        helix.run("wait")
        lost, logged = ledger.lost(helix), _logged_errors(helix)
        is_intact = helix.api("GET", "/history/verify")["first_broken_version"] is None
        has_restarted = helix.pid != daemon
        time.sleep(QUIET_SECONDS)
        idle = psutil.Process(helix.pid).memory_info().rss / 10**6

    for problem, count in Counter([*ledger.errors, *watched.errors, *lost, *logged]).most_common(20):
        print(f"{count} × {problem}", file=sys.stderr)
    return [
        Figure("Tool calls", ledger.calls.total()),
        Figure("Calls of the least used tool", min(ledger.calls[tool] for tool in MIX), at_least=1),
        Figure("Requests from the dashboards", watched.requests, at_least=1),
        Figure("Events on their WebSockets", watched.events, at_least=1),
        Figure("Errors that reached an agent", len(ledger.errors), at_most=0),
        Figure("Errors that reached a dashboard", len(watched.errors), at_most=0),
        Figure("Errors in the daemon's log", len(logged), at_most=0),
        Figure("Restarts of the daemon", has_restarted, at_most=0),
        Figure("Acknowledged writes", ledger.writes, at_least=1),
        Figure("Acknowledged writes lost", len(lost), at_most=0),
        Figure("The history verifies", is_intact, at_least=1),
        *gauges.figures(samples),
        Figure(f"The daemon's memory after {QUIET_SECONDS} quiet seconds", idle, "MB", at_most=200),
        *non_stop.figures(),
    ]


def _fill(helix: Any, scopes: list[str]) -> None:
    chance, path = random.Random(0), helix.home.path.parent / "stored.jsonl"
    for scope in scopes:
        corpus.write_json_lines(path, [facts.distinct(chance) for _ in range(STORED_AT_START // len(scopes))], scope)
        helix.run("ingest", path, "--as-is")
    helix.run("wait")


async def _all_work(agents: list[Agent], until: float) -> None:
    await asyncio.gather(*(agent.work(until) for agent in agents))


def _logged_errors(helix: Any) -> list[str]:
    lines = [line for log in helix.home.logs.glob("daemon.log*") for line in log.read_text("utf-8").splitlines()]
    return [json.dumps(entry | {"at": ""}) for entry in map(json.loads, lines) if entry["level"] == "error"]
