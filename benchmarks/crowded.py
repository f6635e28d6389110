"""Measures search, the prompt hook and `memory_how` for notes that share a scope with a repository's documents."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import stores
from benchmarks.figures import Figure
from benchmarks.recall_sets import EVALS, halves, json_lines
from benchmarks.repositories import SDK, SDK_COMMIT, clone, git
from helix_sdk.connection import Connection

AGENT = "claude-code"
# The other repositories' sets were tuned on whole.
TUNING_REPOSITORIES = {"govuk": "alphagov/govuk-aws", "openedx": "openedx/openedx-events"}
INVENTED_PROJECTS = ("payments", "saas", "cli")  # These have notes and prompts, and no documents.

Rows = list[dict[str, Any]]


def run() -> list[Figure]:
    figures: list[Figure] = []
    with tempfile.TemporaryDirectory() as scratch:
        sdk = clone(SDK, Path(scratch, "sdk").resolve(), SDK_COMMIT)
        others = {name: clone(each, Path(scratch, name).resolve()) for name, each in TUNING_REPOSITORIES.items()}
        for database, helix in stores.on_each_database():
            project = _Project(helix, "sdk", sdk)
            questions, documents, prompts = (halves(f"sdk/{name}") for name in ("questions", "documents", "prompts"))
            for half in questions:
                label = f"{database}, SDK, {half}"
                figures += project.notes(label, questions[half])
                figures += project.documents(documents[half])
                figures += project.prompts(prompts[half])
            for name, checkout in others.items() if database == "SQLite" else ():
                project = _Project(helix, name, checkout)
                figures += project.notes(f"{database}, {name}, tuned on", json_lines(EVALS / name / "questions.jsonl"))
                figures += project.prompts(json_lines(EVALS / name / "prompts.jsonl"))
            for name in INVENTED_PROJECTS if database == "SQLite" else ():
                git(Path(scratch), "init", "--quiet", name)
                project = _Project(helix, name, Path(scratch, name).resolve())
                figures.append(Figure(f"{name}, tuned on: notes", len(project.keys)))
                figures += project.prompts(json_lines(EVALS / name / "prompts.jsonl"))
            figures += _procedures(database, helix)
    return figures


class _Project:
    def __init__(self, helix: Any, name: str, checkout: Path) -> None:
        self.helix, self.checkout, self.has_targets = helix, checkout, name == "sdk"
        notes = json_lines(EVALS / name / "notes.jsonl")
        self.keys = {self._tool("memory_note", text=note["text"])["id"]: note["key"] for note in notes}
        if name not in INVENTED_PROJECTS:
            helix.run("ingest", ".", "docs", cwd=checkout)
        helix.wait()

    def notes(self, label: str, questions: Rows) -> Iterator[Figure]:
        shares, notices = [], []
        for question in questions:
            reply = self._tool("memory_search", query=question["query"], k=5)
            found = {self.keys.get(card["id"]) for card in reply["memories"]}
            if question["relevant"]:
                shares.append(fmean(key in found for key in question["relevant"]))
            else:
                notices.append("notice" in reply)
        yield self._figure(f"{label}: notes among documents, R@5", shares, 0.92)
        yield Figure(f"  questions that no note answers, given a notice ({len(notices)})", fmean(notices))

    def documents(self, questions: Rows) -> Iterator[Figure]:
        found = [
            any(
                card["source"] == row["file"]
                for card in self._tool("memory_search", query=row["query"], k=5)["memories"]
            )
            for row in questions
        ]
        yield self._figure("  the right file in the first five", found, 0.9)

    def prompts(self, prompts: Rows) -> Iterator[Figure]:
        """A passage that the hook shows counts as not fitting."""
        shown = [(row, self._shown_for(row["prompt"])) for row in prompts]
        helped = [any(key in row["relevant"] for key in keys) for row, keys in shown if row["relevant"]]
        fitting = [key in row["relevant"] + row["harmless"] for row, keys in shown for key in keys]
        yield self._figure("  prompts helped", helped, 0.75)
        yield self._figure("  memories shown that fit", fitting, 0.8)
        yield self._figure("  rightly silent", [not keys for row, keys in shown if not row["relevant"]], 0.85)

    def _shown_for(self, prompt: str) -> list[str | None]:
        connection = Connection(self.helix.home, agent=AGENT, folder=str(self.checkout))
        try:
            context = connection.api("POST", "/hooks", {"prompt": prompt})["context"]
        finally:
            connection.close()
        return [self.keys.get(each) for each in re.findall(r'"id":"(\w{12})"', context)]

    def _figure(self, name: str, shares: list[float] | list[bool], target: float) -> Figure:
        return Figure(f"{name} ({len(shares)})", fmean(shares), at_least=target if self.has_targets else None)

    def _tool(self, name: str, **arguments: Any) -> Any:
        return self.helix.tool(name, agent=AGENT, folder=self.checkout, **arguments)


def _procedures(database: str, helix: Any) -> Iterator[Figure]:
    keys = {
        helix.tool("memory_learn", trigger=row["trigger"], steps=row["steps"], scope="project:how")["id"]: row["key"]
        for row in json_lines(EVALS / "procedures/procedures.jsonl")
    }
    helix.wait()
    right, refused = [], []
    for row in halves("procedures/situations")["held out"]:
        found = helix.tool("memory_how", situation=row["situation"], scope="project:how")["procedures"]
        if row["relevant"]:
            right.append(any(keys[each["id"]] in row["relevant"] for each in found))
        else:
            refused.append(not found)
    yield Figure(f"{database}, procedures, held out: the right one given ({len(right)})", fmean(right))
    yield Figure(f"  none given when none fits ({len(refused)})", fmean(refused))
