"""Measures what capture learns from real conversations, and what a tool hook costs.

`TRANSCRIPTS_DIR` names a folder of transcripts, one folder a project, with model-made labels in `lessons.jsonl`.
In order of their paths, every other transcript was held out while the rules were written.
`WORK_PARTS=build` scores one part alone, and `WORK_SHOW=1` prints all that was kept.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path, PureWindowsPath
from typing import Any
from uuid import uuid4

from benchmarks import stores
from benchmarks.figures import Figure
from memory.importers import open_source
from memory.importers.steps import Command, Step
from tests.support.daemon import BIN

HOOK_RUNS = 60
_EDITED = re.compile(
    r'"name": ?"(?:Edit|MultiEdit|Write|replace|write_file)",\s*"(?:input|args)": ?\{.*?"file_path": ?"([^"]+)"'
    r"|\*\*\* (?:Add|Update) File: ([^\\]+)\\n",
    re.DOTALL,
)


def run() -> list[Figure]:
    with stores.running(0, HELIX_HOOK_SECONDS="10") as helix, tempfile.TemporaryDirectory() as scratch:
        figures = _learning(helix, Path(scratch), Path(folder)) if (folder := os.environ.get("TRANSCRIPTS_DIR")) else []
        if not figures:
            print("Set TRANSCRIPTS_DIR to score what is learned from real conversations.", file=sys.stderr)
        return [*figures, *_hook_cost(helix, _checkout(Path(scratch), "timed"))]


def _learning(helix: Any, scratch: Path, folder: Path) -> list[Figure]:
    paths = sorted(path for path in folder.glob("*/*") if path.suffix in (".json", ".jsonl"))
    labels = [json.loads(line) for line in (folder / "lessons.jsonl").read_text().splitlines()]
    parts = {"build": paths[0::2], "held-out": paths[1::2]}
    figures: list[Figure] = []
    total: Counter[str] = Counter()
    for part in os.environ.get("WORK_PARTS", "build,held-out").split(","):
        counts: Counter[str] = Counter()
        for path in parts[part]:
            own = [label for label in labels if label["file"] == path.relative_to(folder).as_posix()]
            counts.update(_score(helix, path, _checkout(scratch, path.stem), own))
        figures += _figures(part.capitalize(), counts, has_targets=False)
        total.update(counts)
    return [*figures, *_figures("All", total, has_targets=True)]


def _figures(part: str, counts: Counter[str], *, has_targets: bool) -> list[Figure]:
    def share(name: str, key: str, target: float) -> Figure:
        asked = counts[f"{key} asked"]
        return Figure(f"{part}: {name}", counts[key], f"of {asked}", at_least=target * asked if has_targets else None)

    lasting, lessons = (counts[key] / counts["conversations"] for key in ("lasting", "lessons"))
    return [
        share("hand-offs that name the task and an edited file", "hand-off", 1),
        share("fixes given when their error comes again", "fix", 14 / 18),
        share("corrections kept", "correction", 6 / 8),
        Figure(f"{part}: lasting memories a conversation", lasting, at_most=4 if has_targets else None),
        Figure(f"{part}: lessons a conversation", lessons),
    ]


def _score(helix: Any, path: Path, checkout: Path, labels: list[dict[str, Any]]) -> Counter[str]:
    """Ingest one conversation into a project of its own, and ask for what it should have taught."""
    scope = f"project:{checkout.name}"
    helix.run("ingest", path, "--scope", scope, "--as-is")
    listed = helix.api("GET", "/memories", scope=scope, only_scope=True, limit=500)["memories"]
    lasting = [memory["content"] for memory in listed if memory["type"] != "episode"]
    work = helix.api("GET", "/work", scope=scope, limit=500)["entries"]
    _show(f"\n=== {path.name}", *(f"[{memory['type']}] {memory['content']}" for memory in listed))
    counts = Counter(conversations=1, lasting=len(lasting), lessons=sum(entry["kind"] == "lesson" for entry in work))

    raw = path.read_text(encoding="utf-8")
    if edited := {PureWindowsPath(written or patched).name for written, patched in _EDITED.findall(raw)}:
        hand_offs = [entry["content"] for entry in work if entry["kind"] == "hand-off"]
        counts["hand-off asked"] = 1
        counts["hand-off"] = any(_names_task(text, raw) and any(name in text for name in edited) for text in hand_offs)
    for label in labels:
        given = [_given_for(helix, path, checkout, label["trigger"])] if label["kind"] == "fix" else lasting
        is_met = any(all(words.lower() in text.lower() for words in label["must_contain"]) for text in given)
        counts.update({f"{label['kind']} asked": 1, label["kind"]: int(is_met)})
        _show(f"{'met' if is_met else 'MISSED'}: {label}")
    return counts


def _names_task(hand_off: str, raw: str) -> bool:
    """Check that the hand-off quotes a request, and that its first words are in the transcript."""
    asked = re.search(r'asked: "(.{10,})"', hand_off)
    return bool(asked and all(word in raw for word in re.findall(r"[A-Za-z]+", asked[1])[:8]))


def _given_for(helix: Any, path: Path, checkout: Path, trigger: str) -> str:
    """Replay the command that first printed an error, through the real hook, in a new conversation."""
    events = (record.event for record in open_source(path) if isinstance(record, Step))
    commands = (event for event in events if isinstance(event, Command) and trigger in event.output)
    command = next(commands, Command("make", trigger))
    event = {"hook_event_name": "PostToolUseFailure", "tool_input": {"command": command.line}, "error": command.output}
    answer = json.loads(_hook(helix, checkout, tool_name="Bash", session_id=uuid4().hex, **event))
    return str(answer.get("hookSpecificOutput", {}).get("additionalContext", "")).replace('\\"', '"')


def _hook_cost(helix: Any, checkout: Path) -> list[Figure]:
    """Time whole processes, taking turns, so that all of them meet the same load."""
    helix.tool("memory_note", text="Run `make deploy` only from the trunk.", folder=checkout)
    helix.run("wait")
    read = {"tool_name": "Read", "tool_input": {"file_path": str(checkout / "src/app.py")}}
    ran = {"tool_name": "Bash", "tool_input": {"command": "npm run lint"}, "tool_response": {"stdout": "ok"}}
    actions = {
        "bare": lambda: subprocess.check_output([BIN / "python", "-c", "pass"], input=b"", env=helix.environment),
        "before a file is read": lambda: _hook(helix, checkout, hook_event_name="PreToolUse", **read),
        "after a command": lambda: _hook(helix, checkout, hook_event_name="PostToolUse", **ran),
    }
    if b"make deploy" not in _hook(
        helix, checkout, hook_event_name="PreToolUse", tool_name="Bash", tool_input={"command": "make deploy"}
    ):
        raise RuntimeError("The hook does not reach the daemon, so its silence would prove nothing.")
    times: dict[str, list[float]] = {name: [] for name in actions}
    for _ in range(HOOK_RUNS):
        for name, action in actions.items():
            started = time.perf_counter()
            action()  # type: ignore[no-untyped-call]
            times[name].append((time.perf_counter() - started) * 1000)
    bare = statistics.median(times.pop("bare"))
    ratios = (
        Figure(f"A silent hook {name}, against that", statistics.median(taken) / bare, "×", at_most=2)
        for name, taken in times.items()
    )
    return [Figure("A bare Python start, p50", bare, "ms"), *ratios]


def _hook(helix: Any, checkout: Path, **event: object) -> bytes:
    command = [BIN / "helix-mcp", "hook", "--agent", "claude-code", "--home", helix.home.path, "--work", "--capture"]
    payload = json.dumps({"session_id": "timed", "cwd": str(checkout), **event}).encode()
    return subprocess.check_output(command, input=payload, env=helix.environment)


def _checkout(scratch: Path, name: str) -> Path:
    subprocess.run(["git", "init", "--quiet", scratch / name], check=True)
    return scratch / name


def _show(*lines: str) -> None:
    if os.environ.get("WORK_SHOW"):
        print(*lines, sep="\n", file=sys.stderr)
