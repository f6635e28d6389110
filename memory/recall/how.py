"""Procedures for a situation, matched on their triggers."""

from memory.index.terms import index_terms, query_terms
from memory.limits import MAX_RESULTS
from memory.procedures import parse_procedure
from memory.recall.search import Hit, Recall, search
from memory.scopes.resolve import View
from memory.vocabulary import MemoryType


def how(*, view: View, situation: str, k: int) -> Recall:
    recall = search(view=view, query=situation, k=MAX_RESULTS, types=[MemoryType.PROCEDURE], field="situation")
    terms = set(query_terms(situation))

    def fit(hit: Hit) -> float:
        """Words found only in the steps count for half."""
        in_trigger = len(terms & index_terms(parse_procedure(hit.memory.content).trigger))
        anywhere = len(terms & index_terms(hit.memory.content))
        return hit.score.total - hit.score.keywords * (1 - in_trigger / anywhere if anywhere else 0) / 2

    return Recall(sorted(recall.hits, key=fit, reverse=True)[: max(k, 1)], recall.notices, recall.is_confident)
