"""Measures recall quality, through the MCP tools of a running daemon."""

import asyncio
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks import recall_sets, stores
from benchmarks.figures import Figure
from benchmarks.recall_sets import Question, RecallSet
from memory.embedding.onnx import OnnxEmbedder
from tests.support.daemon import call


@dataclass(frozen=True)
class Answer:
    question: Question
    recall: float
    results: int
    has_notice: bool


def run() -> list[Figure]:
    blind = recall_sets.developer("blind")
    cosine = _plain_cosine(blind, k=5)
    figures = [Figure("Blind developer set: R@5 of plain cosine", cosine)]
    for database, [answers] in _ask([blind], k=5):
        figures += _developer(f"{database}, blind developer set", answers, at_least=max(0.94, cosine))
    tuned = recall_sets.developer()
    tuned.questions += recall_sets.developer(questions="recall_queries_extra").questions
    for name, given in {"first": tuned, **{name: recall_sets.developer(name) for name in ("second", "third")}}.items():
        figures.append(Figure(f"The {name} tuning set: R@5 of plain cosine", _plain_cosine(given, k=5)))
        for database, [answers] in _ask([given], k=5):
            figures += _developer(f"{database}, the {name} tuning set", answers)
    if not (files := recall_sets.locomo_files()):
        print(f"LoCoMo is not measured: set {recall_sets.LOCOMO_VARIABLE} to its folder.", file=sys.stderr)
        return figures
    for database, conversations in _ask([recall_sets.locomo(path) for path in files], k=10):
        shares = [one.recall for answers in conversations for one in answers]
        figures.append(Figure(f"{database}, LoCoMo R@10 ({len(shares)})", fmean(shares), at_least=0.76))
        for path, answers in zip(files, conversations, strict=True):
            figures.append(Figure(f"  conversation {path.stem}", fmean(one.recall for one in answers)))
    return figures


def _developer(label: str, answers: list[Answer], at_least: float | None = None) -> list[Figure]:
    answerable = [answer for answer in answers if answer.question.answers]
    others = [answer for answer in answers if not answer.question.answers]
    return [
        Figure(f"{label}: R@5 ({len(answerable)})", fmean(one.recall for one in answerable), at_least=at_least),
        Figure("  answerable questions given a notice", fmean(one.has_notice for one in answerable)),
        Figure(f"  unanswerable questions given a notice ({len(others)})", fmean(one.has_notice for one in others)),
    ]


def _plain_cosine(given: RecallSet, *, k: int) -> float:
    """Rank each question's project and `global` by the same model's cosine, and nothing else."""
    embed, keys = OnnxEmbedder().embed, list(given.memories)
    stored = embed([memory["content"] for memory in given.memories.values()])
    shares = []
    for question in (question for question in given.questions if question.answers):
        ranked = [keys[place] for place in np.argsort(-stored @ embed([question.text])[0])]
        found = [key for key in ranked if given.memories[key]["scope"] in (question.scope, "global")][:k]
        shares.append(fmean(key in found for key in question.answers))
    return fmean(shares)


def _ask(sets: list[RecallSet], *, k: int) -> Iterator[tuple[str, list[list[Answer]]]]:
    for database, helix in stores.on_each_database():
        yield database, [asyncio.run(ask(helix, given, asyncio.run(load(helix, given)), k)) for given in sets]


async def load(helix: Any, given: RecallSet) -> dict[str, str]:
    """Write the set's memories, and return each one's id by its key."""
    async with helix.mcp() as client:
        ids = {key: (await call(client, "memory_write", **memory))["ids"][0] for key, memory in given.memories.items()}
    helix.run("wait")
    return ids


async def ask(helix: Any, given: RecallSet, ids: dict[str, str], k: int) -> list[Answer]:
    async with helix.mcp() as client:
        answers = []
        for question in given.questions:
            reply = await call(client, "memory_search", query=question.text, scope=question.scope, k=k)
            found = {memory["id"] for memory in reply["memories"]}
            recall = fmean(ids[key] in found for key in question.answers) if question.answers else 0.0
            answers.append(Answer(question, recall, len(found), "notice" in reply))
        return answers
