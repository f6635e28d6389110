"""Runs the read path: candidates, fusion, graph expansion, ranking, merging, and the cut."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice

from django.utils import timezone

from memory.core.days import day_of
from memory.core.limits import MAX_RESULTS
from memory.core.vectors import Vectors
from memory.core.vocabulary import MemoryType
from memory.index import cache
from memory.index.catalog import Filter, Kind
from memory.jobs import priority
from memory.recall import merging, notices, ranking
from memory.recall.cards import outdated_reasons
from memory.recall.duplicates import without_duplicates
from memory.recall.periods import Period, period_in
from memory.recall.pool import Pool
from memory.recall.score import Hit
from memory.recall.weights import WEIGHTS, Weights
from memory.scopes.resolve import View
from memory.validation import clean_text

__all__ = ["Hit", "Recall", "Search", "search"]


@dataclass(frozen=True)
class Recall:
    hits: list[Hit]
    notices: list[str] = field(default_factory=list)
    is_confident: bool = True
    vector: Vectors | None = None  # The query's.


def search(
    *,
    view: View,
    query: str,
    k: int,
    types: Collection[MemoryType] = (),
    as_of: datetime | None = None,
    keep_duplicates: bool = False,
    as_you_type: bool = False,
    by_time: bool = False,
    field: str = "query",
    weights: Weights = WEIGHTS,
) -> Recall:
    """Search the view. With `by_time`, a period that the query names comes first, and may bring superseded notes."""
    query, wanted = clean_text(query, field=field), Filter(view.scopes, types, as_of)
    searching = Search(view, min(max(k, 1), MAX_RESULTS), keep_duplicates, as_you_type, weights)
    with priority.caller_waiting():
        period = period_in(query, day_of(as_of or timezone.now())) if by_time else None
        recall = searching.in_period(query, wanted, period) if period else searching.run(query, wanted)
        return replace(recall, notices=[*filter(None, [view.notice]), *notices.about_index(), *recall.notices])


@dataclass(frozen=True)
class Search:
    view: View
    k: int
    keep_duplicates: bool = False
    as_you_type: bool = False
    weights: Weights = WEIGHTS

    def run(self, query: str, wanted: Filter) -> Recall:
        """Find the best `k` that match well enough. A question that nothing answers gets guesses, marked as such."""
        pool, hits = self._ranked(query, wanted)
        kept = self._first(self._without_tail(hits))
        if self._has_answer(kept):
            remarks = [notices.UNKNOWN_CODE] if pool.keywords.unknown_codes else []
            return Recall(kept, pool.notices + remarks, vector=pool.vector)
        if all(hit.score.strength < self.weights.long_shot for hit in kept):
            kept = kept[: self.weights.guesses]
        return Recall(kept, [*pool.notices, notices.WEAK if kept else notices.NOTHING], False, pool.vector)

    def nearest(self, query: str, wanted: Filter) -> list[Hit]:
        """Find the best `k`, however poor."""
        return self._first(self._ranked(query, wanted)[1])

    def in_period(self, query: str, wanted: Filter, period: Period) -> Recall:
        """Put first the notes that were said in the period, and the memories that speak of it."""
        anytime = self.run(query, wanted)
        as_of = period.end if period.end < (wanted.as_of or timezone.now()) else wanted.as_of
        said_in = [(days.first, days.last) for days in period.spans]
        then = replace(wanted, as_of=as_of, said_in=said_in, kinds=[Kind.NOTE])
        naming = [hit for hit in anytime.hits if period.is_named_by(hit.memory)]
        if not cache.get().catalog.visible(then).any():
            remarks = [notices.none_said(period)] if anytime.hits and not naming else []
            return replace(anytime, notices=anytime.notices + remarks)

        pool, said = self._ranked(period.rest, then)
        is_answered = self._has_answer(said) or self._has_answer(naming)
        # "What did we change in May?" has no subject to match, so poor matches stay, but leave room for an answer.
        said = self._without_tail(said) if is_answered else said[: -(-self.k // 2) if anytime.is_confident else None]
        inside = {hit.memory.row: hit for hit in (*naming, *said)}
        for hit in inside.values():
            hit.score.subject += self.weights.period
        outside = [hit for hit in anytime.hits if hit.memory.row not in inside and anytime.is_confident]
        hits = self._first(sorted([*inside.values(), *outside], key=lambda hit: -hit.score.total))
        remarks = [] if is_answered else [notices.only_said(period)]
        return Recall(hits, pool.notices + remarks, is_answered or anytime.is_confident, pool.vector)

    def _ranked(self, query: str, wanted: Filter) -> tuple[Pool, list[Hit]]:
        pool = Pool(query, self.view, wanted, self.k, self.weights, as_you_type=self.as_you_type)
        pool.expand()
        finalists = pool.finalists(self.k)
        outdated = {} if wanted.as_of else outdated_reasons([hit.memory.row for hit in finalists])
        hits = ranking.rank(finalists, outdated, wanted.as_of or timezone.now(), self.weights)
        return pool, merging.merge(hits, self.weights)

    def _first(self, hits: Iterable[Hit]) -> list[Hit]:
        return list(islice(hits if self.keep_duplicates else without_duplicates(hits), self.k))

    def _has_answer(self, hits: list[Hit]) -> bool:
        """Many memories may hold every word of a query. None of them stands out then, yet all are answers."""
        return any(hit.score.strength >= self.weights.answer or hit.score.coverage > 0.99 for hit in hits)

    def _without_tail(self, hits: list[Hit]) -> list[Hit]:
        """Drop what is far behind the best of its own kind. Among thousands of passages, one always matches well."""
        floors = {}
        for is_reference in (False, True):
            best = max((hit.score.match for hit in hits if bool(hit.memory.path) == is_reference), default=0.0)
            floor = max(self.weights.tail_share * best, self.weights.never_under)
            floors[is_reference] = min(floor, self.weights.always_over)
        return [hit for hit in hits if hit.score.match + max(hit.score.graph, 0) >= floors[bool(hit.memory.path)]]
