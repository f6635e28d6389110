"""Runs the read path: candidates, fusion, graph expansion, ranking, and the cut."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from django.utils import timezone

from memory.core.limits import MAX_RESULTS
from memory.core.vocabulary import MemoryType
from memory.index.catalog import Filter
from memory.jobs import priority
from memory.recall import notices, ranking
from memory.recall.cards import outdated_reasons
from memory.recall.duplicates import without_duplicates
from memory.recall.pool import Pool
from memory.recall.score import Hit
from memory.recall.weights import WEIGHTS, Weights
from memory.scopes.resolve import View
from memory.validation import clean_text

__all__ = ["Hit", "Recall", "search"]


@dataclass(frozen=True)
class Recall:
    hits: list[Hit]
    notices: list[str] = field(default_factory=list)
    is_confident: bool = True


def search(
    *,
    view: View,
    query: str,
    k: int,
    types: Collection[MemoryType] = (),
    as_of: datetime | None = None,
    keep_duplicates: bool = False,
    as_you_type: bool = False,
    field: str = "query",
    weights: Weights = WEIGHTS,
) -> Recall:
    query, k = clean_text(query, field=field), min(max(k, 1), MAX_RESULTS)
    with priority.caller_waiting():
        pool = Pool(query, view, Filter(view.scopes, types, as_of), k, weights, as_you_type=as_you_type)
        pool.expand()
        finalists = pool.finalists(k)
        outdated = {} if as_of else outdated_reasons([hit.memory.row for hit in finalists])
        hits = ranking.rank(finalists, outdated, as_of or timezone.now(), weights)
        remarks = pool.notices + notices.about_index()
        return _cut(
            hits if keep_duplicates else without_duplicates(hits), k, remarks, pool.keywords.unknown_codes, weights
        )


def _cut(ranked: Iterable[Hit], k: int, remarks: list[str], unknown_codes: list[str], weights: Weights) -> Recall:
    """Keep the best `k` hits that match well enough.

    A question that nothing answers gets a few guesses, marked as such, and not `k` confident results.
    """
    hits = list(islice(ranked, k))
    best = max((hit.score.match for hit in hits), default=0.0)
    floor = min(max(weights.tail_share * best, weights.never_under), weights.always_over)
    kept = [hit for hit in hits if hit.score.match + max(hit.score.graph, 0) >= floor]
    if best >= weights.answer_floor:
        return Recall(kept, [*remarks, notices.UNKNOWN_CODE] if unknown_codes else remarks)
    guesses = kept[: weights.guesses if best >= weights.long_shot_floor else weights.long_shots]
    return Recall(guesses, [*remarks, notices.WEAK if guesses else notices.NOTHING], is_confident=False)
