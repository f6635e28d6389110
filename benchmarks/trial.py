"""Replays weeks of scripted work on real repositories through the hooks, and judges what each prompt's turn got."""

import os
import re
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import stores
from benchmarks.figures import Figure
from benchmarks.hooked_agent import CONFIGS, Conversation
from benchmarks.recall_sets import EVALS, json_lines
from benchmarks.repositories import clone, git

REPOSITORIES = ["simonw/datasette", "honojs/hono"]
PARTS = {"tuned on": 1, "held out": 2}
HAND_OFF = "handoff"
# A briefing's item up to its id, or a hook's card from its id on.
_SHOWN = re.compile(r'^- (?:.|\n  )*?\[(\w{12}) · |\{"id":"(\w{12})"(?:"(?:[^"\\]|\\.)*"|[^"}])*', re.MULTILINE)
_QUOTES_LATER = re.compile("later[ _]note[ _]says")

Step = dict[str, Any]


def run() -> list[Figure]:
    return [figure for part, number in PARTS.items() for figure in _figures(part, score(number))]


def score(number: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for name in REPOSITORIES:
        first, *steps = json_lines(EVALS / "trial" / f"{name.partition('/')[2]}.{number}.jsonl")
        with tempfile.TemporaryDirectory() as scratch, _running(Path(scratch)) as helix:
            counts += _Trial(helix, clone(name, Path(scratch, name).resolve(), first["commit"])).play(steps)
    return counts


def _running(user_folder: Path) -> Any:
    """The agents' configs go into a scratch folder, and the models stay where they are."""
    models = os.environ.get("HF_HOME") or str(Path.home() / ".cache" / "huggingface")
    moved = dict.fromkeys(("CODEX_HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"), "")
    return stores.running(0, HOME=str(user_folder), USERPROFILE=str(user_folder), HF_HOME=models, **moved)


def _figures(part: str, counts: Counter[str]) -> list[Figure]:
    could_help = counts["helped"] + counts["missed"]
    return [
        Figure(f"{part}: prompts helped", counts["helped"]),
        Figure("  of those, by the briefing", counts["briefed"]),
        Figure("  missed", counts["missed"], f"of {could_help}", at_most=could_help / 5),
        Figure("  rightly silent", counts["silent"]),
        Figure("  given a true note that does not bear on them", counts["noise"]),
        Figure("  misled", counts["misled"], at_most=0),
    ]


@dataclass
class _Turn:
    prompt: Step
    shown: set[str]  # The keys, or the ids of memories that have none.
    is_misled: bool = False


class _Trial:
    def __init__(self, helix: Any, checkout: Path) -> None:
        self.helix, self.checkout = helix, checkout
        self.keys: dict[str, str] = {}  # By memory id.
        self.untrue: set[str] = set()
        self.briefed: set[str] = set()
        self.in_context: set[str] = set()
        self.turn = _Turn({}, set())
        self.counts: Counter[str] = Counter()
        helix.run("ingest", ".", *(["docs"] if (checkout / "docs").is_dir() else []), cwd=checkout)
        for agent in CONFIGS:
            helix.run("connect", agent, "--capture", "--yes")

    def play(self, steps: list[Step]) -> Counter[str]:
        for step in steps:
            _show(f"> {step}")
            known = self._learned() if "teaches" in step else set()
            self._take(step)
            if step["do"] in ("note", "checkout", "reply"):
                self.helix.wait()
            if "teaches" in step:
                self.keys |= dict.fromkeys(self._learned() - known, str(step["teaches"]))
        return self.counts

    def _take(self, step: Step) -> None:
        match step["do"]:
            case "checkout":
                git(self.checkout, "merge", "--quiet", "--ff-only", step["commit"])
            case "note":
                self._note(step)
            case "session":
                self.conversation = Conversation(self.helix, step["agent"], self.checkout)
                self.in_context, self.turn = set(), _Turn({}, set())
                self._see(self.conversation.start())
                self.briefed = set(self.in_context)
            case "prompt":  # A briefing that misled counts against the first prompt.
                self.turn = _Turn(step, set(), self.turn.is_misled)
                self._see(self.conversation.prompt(step["text"]))
            case "read" | "edit":
                self._see(getattr(self.conversation, step["do"])(step["path"]))
            case "run":
                self._see(self.conversation.run(step["command"], step["exit"], step["output"]))
            case "reply":
                self.conversation.reply(step["text"])
                self._judge()

    def _note(self, step: Step) -> None:
        if step["by"] == "user":
            stored = self.helix.json("note", step["text"], cwd=self.checkout)
        else:
            stored = self.helix.tool("memory_note", agent="claude-code", folder=self.checkout, text=step["text"])
        self.keys[stored["id"]] = step["key"]
        if "corrects" in step:
            self.untrue.add(step["corrects"])

    def _learned(self) -> set[str]:
        self.helix.wait()
        notes = self.helix.api("GET", "/memories", kind="note", limit=500)["memories"]
        return {each["id"] for each in (*notes, *self.helix.api("GET", "/work")["entries"])}

    def _see(self, text: str) -> None:
        for item in _SHOWN.finditer(text):
            memory_id = item[1] or item[2]
            key = HAND_OFF if " stopped at " in item[0] else self.keys.get(memory_id, memory_id)
            self.in_context.add(key)
            self.turn.shown.add(key)
            if _QUOTES_LATER.search(item[0]):
                self.in_context |= {named for each, named in self.keys.items() if each in item[0]}
            elif "outdated" not in item[0]:
                self.turn.is_misled |= key in self.untrue
            _show(f"    {key}{' UNTRUE' if key in self.untrue else ''}: {item[0]}")

    def _judge(self) -> None:
        relevant, fitting = set(self.turn.prompt["relevant"]), set(self.turn.prompt["harmless"])
        if self.turn.is_misled:
            verdict = "misled"
        elif relevant:
            verdict = "helped" if relevant & self.in_context else "missed"
        else:
            verdict = "noise" if self.turn.shown - fitting else "silent"
        self.counts.update({verdict: 1, "briefed": int(verdict == "helped" and bool(relevant & self.briefed))})
        self.turn.is_misled = False
        _show(f"= {verdict}")


def _show(line: str) -> None:
    if os.environ.get("TRIAL_SHOW"):
        print(line, file=sys.stderr)
