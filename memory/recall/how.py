"""Finds the procedures that fit a situation, judged mostly by their triggers."""

from textwrap import shorten

import numpy as np

from memory.core.limits import MAX_RESULTS
from memory.core.procedures import parse_procedure
from memory.core.vectors import unit_rows
from memory.core.vocabulary import MemoryType
from memory.index import damage, vectors
from memory.index.terms import index_terms, query_terms
from memory.recall import notices
from memory.recall.search import Hit, Recall, search
from memory.recall.weights import FOR_PROCEDURES
from memory.scopes.resolve import View

MAX_BEHIND = 0.2  # In strength, behind the best fit.
NEAREST_NAMED = 3
TRIGGER_CHARS = 80


def how(*, view: View, situation: str, k: int) -> Recall:
    """Return the procedures that fit. An agent follows the steps that it is given, so a poor fit is only named."""
    recall = search(
        view=view,
        query=situation,
        k=MAX_RESULTS,
        types=[MemoryType.PROCEDURE],
        field="situation",
        weights=FOR_PROCEDURES,
    )
    terms, cosines = set(query_terms(situation)), _trigger_cosines(recall)
    loss = {hit.memory.row: _owed_to_steps(hit, terms, cosines.get(hit.memory.row)) for hit in recall.hits}
    ranked = sorted(recall.hits, key=lambda hit: loss[hit.memory.row] - hit.score.total)
    fits = {hit.memory.row: hit.score.strength - loss[hit.memory.row] for hit in ranked}
    least = max(FOR_PROCEDURES.answer, max(fits.values(), default=0.0) - MAX_BEHIND)
    fitting = [hit for hit in ranked if fits[hit.memory.row] >= least or terms <= index_terms(_trigger(hit))]
    remarks = [notice for notice in recall.notices if notice not in (notices.WEAK, notices.NOTHING)]
    if fitting:
        return Recall(fitting[: max(k, 1)], remarks)
    nearest = [shorten(_trigger(hit), TRIGGER_CHARS, placeholder="…") for hit in ranked[:NEAREST_NAMED]]
    return Recall([], [*remarks, notices.no_procedure(nearest)], is_confident=False)


def _trigger(hit: Hit) -> str:
    return parse_procedure(hit.memory.content).trigger


def _owed_to_steps(hit: Hit, terms: set[str], trigger_cosine: float | None) -> float:
    """Return how much of a score to take back, since a step such as "run the tests" is in many procedures."""
    anywhere = len(terms & index_terms(hit.memory.content))
    share_in_steps = 1 - len(terms & index_terms(_trigger(hit))) / anywhere if anywhere else 0.0
    meaning = hit.score.cosine * share_in_steps if trigger_cosine is None else (hit.score.cosine - trigger_cosine) / 2
    return meaning + hit.score.keywords * share_in_steps


def _trigger_cosines(recall: Recall) -> dict[int, float]:
    """Measure the situation against each trigger, which is a procedure's last passage."""
    with damage.watching(damage.Part.VECTORS):
        if recall.vector is not None:
            stored = vectors.load(hit.memory.row for hit in recall.hits)
            triggers = {row: unit_rows(lines[-1:].astype(np.float32))[0] for row, lines in stored.items()}
            return {row: float(trigger @ recall.vector) for row, trigger in triggers.items()}
    return {}
