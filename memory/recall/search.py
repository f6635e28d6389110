"""The read path: candidates, fusion, graph expansion, ranking, and the cut."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from django.utils import timezone

from memory.background import courtesy
from memory.embedding import selection
from memory.embedding.base import Vectors
from memory.errors import Unavailable
from memory.index import damage, resident, vectors
from memory.index.catalog import Filter
from memory.index.terms import query_terms
from memory.limits import MAX_RESULTS
from memory.models import Memory
from memory.recall import by_keyword, expansion, fusion, notices, ranking
from memory.recall.repeats import without_repeats
from memory.recall.score import Hit, Score
from memory.recall.weights import WEIGHTS, Weights
from memory.scopes.resolve import View
from memory.validation import clean_text
from memory.vocabulary import MemoryType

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
    keep_repeats: bool = False,
    as_you_type: bool = False,
    field: str = "query",
    weights: Weights = WEIGHTS,
) -> Recall:
    query, k = clean_text(query, field=field), min(max(k, 1), MAX_RESULTS)
    with courtesy.caller_waiting():
        pool = _Pool(query, Filter(view.scopes, types, as_of), weights, as_you_type=as_you_type)
        pool.expand()
        hits = ranking.rank(pool.finalists(max(weights.finalists, 2 * k)), as_of or timezone.now(), weights)
        for hit in hits:
            hit.memory.scope = view.scopes[hit.memory.scope_id]
        return _cut(hits if keep_repeats else without_repeats(hits), k, pool.notices + notices.about_index(), weights)


class _Pool:
    """The candidates of one search, each scored by both meaning and keywords, whichever found it."""

    def __init__(self, query: str, wanted: Filter, weights: Weights, *, as_you_type: bool) -> None:
        self.weights, self.index, self.wanted = weights, resident.get(), wanted
        self.mask = self.index.catalog.visible(wanted)
        self.notices: list[str] = []
        self.scores: dict[int, Score] = {}
        self.vector = self._embed(query)
        self.evidence = by_keyword.KeywordEvidence()
        terms = query_terms(query)
        with damage.watching(damage.Part.KEYWORDS):
            prefix = terms[-1] if as_you_type and terms else ""
            self.evidence = by_keyword.gather(terms, wanted, self.mask, weights, prefix=prefix)
        rows = set(self.evidence.best(weights.by_keyword))
        if self.vector is not None:
            rows.update(self.index.signs.shortlist(self.vector, self.mask, weights.by_meaning).tolist())
        self._admit(rows)

    def expand(self) -> None:
        best = sorted(self.scores, key=lambda row: -self.scores[row].match)[: self.weights.seeds]
        if not best:
            return
        gains = expansion.spread(
            {row: self.scores[row].match for row in best}, self.index.catalog, self.mask, self.weights
        )
        self._admit(set(gains) - set(self.scores))
        for row, gain in gains.items():
            self.scores[row].graph = gain

    def finalists(self, count: int) -> list[Hit]:
        rows = sorted(self.scores, key=lambda row: (-self.scores[row].relevance, -row))[:count]
        # The filter is applied again, since a write may have landed after the mask was made.
        memories = [memory for memory in Memory.objects.filter(row__in=rows) if self.wanted.admits(memory)]
        for memory in memories:
            fusion.add_coverage(self.scores[memory.row], self.evidence.common_coverage(memory.content), self.weights)
        return [Hit(memory, self.scores[memory.row]) for memory in memories]

    def _admit(self, new_rows: set[int]) -> None:
        rows, cosines = list(new_rows), {}
        if self.vector is not None and rows:
            with damage.watching(damage.Part.VECTORS):
                cosines = vectors.cosines(self.vector, rows)
        self.scores |= fusion.fuse(cosines, dict(zip(rows, self.evidence.coverage(rows), strict=True)), self.weights)

    def _embed(self, query: str) -> Vectors | None:
        try:
            space, lines = selection.embed([query])
        except Unavailable as error:
            self.notices.append(notices.keywords_only(error))
            return None
        return lines[0] if space == self.index.space else None


def _cut(ranked: Iterable[Hit], k: int, found_notices: list[str], weights: Weights) -> Recall:
    """A question that nothing answers gets a few guesses, marked as such, and not k confident results."""
    hits = list(islice(ranked, k))
    best = max((hit.score.match for hit in hits), default=0.0)
    if best >= weights.answer_floor:
        kept = [hit for hit in hits if hit.score.relevance >= weights.tail_share * best]
        return Recall(kept, found_notices)
    guesses = [hit for hit in hits if hit.score.match >= weights.guess_floor][: weights.guesses]
    return Recall(guesses, [*found_notices, notices.WEAK if guesses else notices.NOTHING], is_confident=False)
