"""Finds procedures for a situation, matched on their triggers."""

from memory.core.limits import MAX_RESULTS
from memory.core.procedures import parse_procedure
from memory.core.vocabulary import MemoryType
from memory.index.terms import index_terms, query_terms
from memory.recall.search import Hit, Recall, search
from memory.scopes.resolve import View


def how(*, view: View, situation: str, k: int) -> Recall:
    recall = search(view=view, query=situation, k=MAX_RESULTS, types=[MemoryType.PROCEDURE], field="situation")
    terms = set(query_terms(situation))

    def fit(hit: Hit) -> float:
        """Score a hit, counting words found only in its steps for half."""
        in_trigger = len(terms & index_terms(parse_procedure(hit.memory.content).trigger))
        anywhere = len(terms & index_terms(hit.memory.content))
        share_in_steps = 1 - in_trigger / anywhere if anywhere else 0
        return hit.score.total - hit.score.keywords * share_in_steps / 2

    return Recall(sorted(recall.hits, key=fit, reverse=True)[: max(k, 1)], recall.notices, recall.is_confident)
