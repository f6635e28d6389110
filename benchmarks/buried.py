"""Measures recall of the developer notes when 100,000 references share their scope."""

import asyncio
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import corpus, quality, recall_sets, stores
from benchmarks.figures import Figure
from benchmarks.timing import p50, p95, searcher, side_by_side

REFERENCES = 100_000
PER_FILE = 200


def run() -> list[Figure]:
    developer = recall_sets.developer()
    given = recall_sets.RecallSet(
        {key: {**memory, "scope": stores.SCOPE} for key, memory in developer.memories.items()},
        [replace(question, scope=stores.SCOPE) for question in developer.questions if question.answers],
    )
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        _write_documents(Path(folder))
        for database, helix in stores.on_each_database():
            ids = asyncio.run(quality.load(helix, given))
            alone = fmean(answer.recall for answer in asyncio.run(quality.ask(helix, given, ids, 5)))
            helix.run("ingest", folder, "--scope", stores.SCOPE)
            helix.run("wait")
            passages = helix.api("GET", "/status")["memories"] - len(set(ids.values()))
            among = fmean(answer.recall for answer in asyncio.run(quality.ask(helix, given, ids, 5)))
            times = asyncio.run(_search_times(helix))
            figures += [
                Figure(f"{database}: developer notes of four projects in one scope, R@5", alone),
                Figure(f"  among {passages:,} references", among, at_least=0.85),
                Figure("  search p50", p50(times), "ms"),
                Figure("  search p95", p95(times), "ms", at_most=150),
            ]
    return figures


def _write_documents(folder: Path) -> None:
    sentences = corpus.sentences()[:REFERENCES]
    for start in range(0, REFERENCES, PER_FILE):
        text = "".join(f"- {sentence}\n" for sentence in sentences[start : start + PER_FILE])
        (folder / f"manual-{start // PER_FILE}.md").write_text(text, encoding="utf-8")


async def _search_times(helix: Any) -> list[float]:
    async with helix.mcp() as client:
        return (await side_by_side({"ours": searcher(client)}, corpus.queries(120, store_size=REFERENCES)))["ours"]
