"""Measures recall quality, through the MCP tools of a running daemon."""

import asyncio
import sys
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from benchmarks import recall_sets, stores
from benchmarks.figures import Figure
from benchmarks.recall_sets import Question, RecallSet
from tests.support.daemon import call


@dataclass(frozen=True)
class Answer:
    question: Question
    recall: float
    results: int
    has_notice: bool


def run() -> list[Figure]:
    answers = _ask([recall_sets.developer()], k=5)
    answerable = [answer for answer in answers if answer.question.answers]
    unanswerable = [answer for answer in answers if not answer.question.answers]
    figures = [
        Figure(f"Developer questions R@5 ({len(answerable)})", fmean(one.recall for one in answerable), at_least=0.95),
        Figure("Answerable questions given a notice", fmean(one.has_notice for one in answerable)),
        Figure(
            f"Unanswerable questions given a notice ({len(unanswerable)})",
            fmean(one.has_notice for one in unanswerable),
        ),
        Figure("Results per unanswerable question, of 5", fmean(one.results for one in unanswerable)),
    ]
    if files := recall_sets.locomo_files():
        answers = _ask([recall_sets.locomo(path) for path in files], k=10)
        figures.append(Figure(f"LoCoMo R@10 ({len(answers)})", fmean(one.recall for one in answers), at_least=0.76))
        for scope in dict.fromkeys(answer.question.scope for answer in answers):
            share = fmean(one.recall for one in answers if one.question.scope == scope)
            figures.append(Figure(f"  conversation {scope.rpartition('-')[2]}", share))
    else:
        print(f"LoCoMo is not measured: set {recall_sets.LOCOMO_VARIABLE} to its folder.", file=sys.stderr)
    return figures


def _ask(sets: list[RecallSet], *, k: int) -> list[Answer]:
    with stores.running() as helix:
        answers = []
        for recall_set in sets:
            ids = asyncio.run(load(helix, recall_set))
            answers += asyncio.run(ask(helix, recall_set, ids, k))
        return answers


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
