"""Measures what Helix keeps, folds, retires and flags, through the MCP tools, on the blind sets."""

import asyncio
import json
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks import stores
from benchmarks.figures import Figure
from tests.support.daemon import call

EVALS = Path(__file__).with_name("evals")
BLIND = EVALS / "blind"
PAIRS = ("short_pairs", "long_pairs", "hard_pairs")
# By set and measure, in the default set-up.
AT_LEAST = {
    ("short_pairs", "duplicates folded"): 26,
    ("short_pairs", "corrections superseded"): 42,
    ("short_pairs", "corrections superseded or flagged"): 47,
    ("long_pairs", "duplicates folded"): 19,
    ("long_pairs", "corrections superseded"): 30,
    ("long_pairs", "corrections superseded or flagged"): 36,
    ("gate", "durable slices kept"): 51,
    ("recall_memories", "still active"): 200,
}
AT_MOST = {("all pairs", "true facts lost"): 1, ("all pairs", "distinct facts flagged"): 18, ("gate", "junk stored"): 5}

Case = dict[str, Any]
Counts = dict[str, tuple[int, int]]  # For each measure: how many, of how many.


def run() -> list[Figure]:
    figures = []
    for setup, environment in (("", {}), (", words only", {"HELIX_JUDGE_MODEL": "false"})):
        with stores.running(0, **environment) as helix:
            results = asyncio.run(_measure(helix, with_gate=not setup))
        for name, counts in results.items():
            for measure, (value, total) in counts.items():
                key = name + setup, measure
                if total:
                    figures.append(Figure(": ".join(key), value, f"of {total}", AT_LEAST.get(key), AT_MOST.get(key)))
    return figures


async def _measure(helix: Any, *, with_gate: bool) -> dict[str, Counts]:
    async with helix.mcp() as client:
        results = {name: await _pairs(helix, client, BLIND / f"{name}.jsonl") for name in PAIRS}
        results["all pairs"] = {
            measure: (
                sum(results[name][measure][0] for name in PAIRS),
                sum(results[name][measure][1] for name in PAIRS),
            )
            for measure in ("true facts lost", "distinct facts flagged")
        }
        if with_gate:
            results["gate"] = await _slices(helix, client, BLIND / "gate.jsonl")
        results["recall_memories"] = await _consistent(helix, client, EVALS / "recall_memories.jsonl")
        return results


async def _pairs(helix: Any, client: Any, path: Path) -> Counts:
    cases = _in_own_scopes(path)
    for scope, case in cases.items():
        for text in (case["old"], case["new"]):
            await call(client, "memory_note", text=text, scope=scope)
    helix.wait()
    seen = Counter([(case["expect"], _outcome(case, await _listed(client, scope))) for scope, case in cases.items()])
    total = Counter(case["expect"] for case in cases.values())
    superseded = seen["supersede", "new alone"]
    lost = seen["supersede", "old alone"] + seen["coexist", "old alone"] + seen["coexist", "new alone"]
    return {
        "duplicates folded": (seen["duplicate", "old alone"] + seen["duplicate", "new alone"], total["duplicate"]),
        "corrections superseded": (superseded, total["supersede"]),
        "corrections superseded or flagged": (superseded + seen["supersede", "flagged"], total["supersede"]),
        "true facts lost": (lost, total["supersede"] + total["coexist"]),
        "distinct facts flagged": (seen["coexist", "flagged"], total["coexist"]),
    }


def _outcome(case: Case, left: list[Case]) -> str:
    if len(left) == 2:
        return "flagged" if "conflicts_with" in left[0] else "both"
    [only] = left
    return "new alone" if only["content"] == case["new"] else "old alone"


async def _slices(helix: Any, client: Any, path: Path) -> Counts:
    cases = _in_own_scopes(path)
    for scope, case in cases.items():
        await call(client, "memory_write", content=case["text"], scope=scope)
    helix.wait()
    kept = junk = 0
    for scope, case in cases.items():
        stored = "\n".join(memory["content"] for memory in await _listed(client, scope)).casefold()
        if not stored:
            continue
        if not case["keep"]:
            junk += 1
        elif all(part.casefold() in stored for part in case["must_contain"]):
            kept += 1
    durable = sum(case["keep"] for case in cases.values())
    return {"durable slices kept": (kept, durable), "junk stored": (junk, len(cases) - durable)}


async def _consistent(helix: Any, client: Any, path: Path) -> Counts:
    memories = _read(path)
    for memory in memories:
        await call(client, "memory_write", content=memory["text"], type=memory["type"], scope=memory["scope"])
    helix.wait()
    left = [card for scope in {memory["scope"] for memory in memories} for card in await _listed(client, scope)]
    flagged = sum("conflicts_with" in card for card in left)
    return {"still active": (len(left), len(memories)), "flagged": (flagged, len(memories))}


async def _listed(client: Any, scope: str) -> list[Case]:
    reply = await call(client, "memory_list", scope=scope, limit=500)
    return [memory for memory in reply["memories"] if memory["scope"] == scope]


def _in_own_scopes(path: Path) -> dict[str, Case]:
    return {f"project:{path.stem.replace('_', '-')}-{number}": case for number, case in enumerate(_read(path))}


def _read(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
