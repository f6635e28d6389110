"""Measures how references follow real repositories, what importing one costs, and what the briefing then holds."""

import json
import re
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks import stores
from benchmarks.figures import Figure
from benchmarks.repositories import SDK, SDK_COMMIT, clone, git
from tests.support.embedding_server import EmbeddingServer

REPOSITORIES = [SDK, "pydantic/pydantic-ai", "openedx/openedx-events", "alphagov/govuk-aws"]
FIRST_REPLAYED = "3a6f2996c"
NOTES = Path(__file__).parent / "evals" / "sdk" / "notes.jsonl"
LOADED_BY_CLAUDE_CODE = ("CLAUDE.md", "AGENTS.md", ".claude/")  # There, CLAUDE.md imports AGENTS.md.


def run() -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        imports = [figure for name in REPOSITORIES for figure in _import(name, folder)]
        return [*imports, *_briefing(folder), *_replay(folder)]


def _ingest(helix: Any, checkout: Path, *options: str) -> None:
    helix.run("ingest", ".", *(["docs"] if (checkout / "docs").is_dir() else []), *options, cwd=checkout)
    helix.wait()


def _import(name: str, scratch: Path) -> list[Figure]:
    checkout = clone(name, scratch / name, SDK_COMMIT if name == SDK else "HEAD")
    seconds = {}
    for options in (("--as-is",), ()):
        with stores.running() as helix:
            start = time.perf_counter()
            _ingest(helix, checkout, *options)
            seconds[options] = time.perf_counter() - start
            passages, review = helix.api("GET", "/status")["memories"], helix.api("GET", "/review")
    label = f"{checkout.name}, {passages:,} passages"
    return [
        Figure(f"{label}: import to the last index", seconds[()], "s"),
        Figure(f"{label}: against `--as-is`", seconds[()] / seconds["--as-is",], "times", at_most=1.5),
        Figure(f"{label}: review items", review["conflict_count"] + review["outdated_count"], at_most=0),
    ]


def _briefing(scratch: Path) -> list[Figure]:
    checkout = scratch / SDK
    with stores.running() as helix:
        for note in map(json.loads, NOTES.read_text(encoding="utf-8").splitlines()):
            if note["by"] == "user":
                helix.run("note", note["text"], cwd=checkout)
            else:
                helix.tool("memory_note", agent="codex", folder=checkout, text=note["text"])
        _ingest(helix, checkout)
        text = helix.tool("memory_context", agent="claude-code", folder=checkout)["context"]
        paths = [helix.api("GET", f"/memories/{each}")["path"] for each in re.findall(r"\[(\w{12}) · ", text)]
        flagged = [
            pair for pair in helix.api("GET", "/review")["conflicts"] if pair["older"]["path"] + pair["newer"]["path"]
        ]
    notes, loaded = paths.count(""), sum(path.startswith(LOADED_BY_CLAUDE_CODE) for path in paths)
    return [
        Figure("Claude Code's briefing: notes", notes, at_least=12),
        Figure("Claude Code's briefing: share of its lines that are notes", notes / len(paths), at_least=0.8),
        Figure("Claude Code's briefing: lines from a file that it loads", loaded, at_most=0),
        Figure("True notes flagged against a passage, of 70", len(flagged), at_most=3),
    ]


def _replay(scratch: Path) -> list[Figure]:
    """Pull one commit at a time, and compare with a first import of that commit into a new scope of another home."""
    checkout = clone(SDK, scratch / "replayed", FIRST_REPLAYED)
    commits = git(checkout, "rev-list", "--reverse", "--first-parent", f"HEAD..{SDK_COMMIT}").split()
    stale = missing = 0
    # The fresh imports are only listed, and a server with no model named is never asked to embed them.
    with (
        stores.running() as helix,
        EmbeddingServer(384) as server,
        stores.running(HELIX_EMBEDDING_URL=server.url, HELIX_EMBEDDING_MODEL="") as fresh,
    ):
        _ingest(helix, checkout)
        for commit in commits:
            git(checkout, "merge", "--quiet", "--ff-only", commit)
            helix.tool("memory_search", folder=checkout, query="conventions")
            helix.wait()
            _ingest(fresh, checkout, "--scope", f"project:{commit}")
            served, expected = _passages(helix, checkout), _passages(fresh, checkout, f"project:{commit}")
            stale, missing = stale + (served - expected).total(), missing + (expected - served).total()
        hidden = helix.api("GET", "/status")["memories"] - served.total()
    return [
        Figure(f"Stale passages, over {len(commits)} replayed commits", stale, at_most=0),
        Figure(f"Missing passages, over {len(commits)} replayed commits", missing, at_most=0),
        Figure("Passages left active that the checkout lacks", hidden, at_most=0),
    ]


def _passages(helix: Any, checkout: Path, scope: str = "") -> Counter[tuple[str, str]]:
    found: Counter[tuple[str, str]] = Counter()
    page = {"next_cursor": ""}
    while "next_cursor" in page:
        page = helix.tool("memory_list", folder=checkout, scope=scope, limit=500, cursor=page["next_cursor"])
        cards: Any = page["memories"]
        found.update((card["source"], card["content"]) for card in cards)
    return found
