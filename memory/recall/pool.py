"""Holds the candidates of one search, each scored by both meaning and keywords, whichever of them found it.

Notes and references are drawn and cut apart, so that no number of one kind keeps the other out.
"""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np

from memory.core.errors import Unavailable
from memory.core.vectors import Vectors
from memory.embedding import selection
from memory.index import cache, damage
from memory.index.catalog import REFERENCES, Filter, Kind
from memory.index.engine import Mask
from memory.index.terms import query_terms, terms_in_order
from memory.recall import by_keyword, by_meaning, by_token, conversations, expansion, fusion, merging, notices
from memory.recall.background import background
from memory.recall.references import References
from memory.recall.rows import memories_at
from memory.recall.score import Hit, Score
from memory.recall.weights import Weights
from memory.scopes.resolve import View


@dataclass
class _Group:
    """The notes in view, or the references."""

    kinds: tuple[Kind, ...]
    mask: Mask
    population: int
    centre: Vectors | None = None


class Pool:
    def __init__(self, query: str, view: View, wanted: Filter, k: int, weights: Weights, *, as_you_type: bool) -> None:
        # On another core, while this one reads the keywords.
        embedding = selection.aside.submit(selection.embed, [query])
        self.view, self.wanted, self.weights, self.index = view, wanted, weights, cache.get()
        self.query = query
        self.references = References(view)
        # A team's index may have been loaded afresh in between, at another size.
        self.mask = self.references.visible(wanted)[: len(self.index.catalog.columns["kind"])]
        self.groups = self._groups()
        self.notices: list[str] = []
        self.scores: dict[int, Score] = {}
        self.turns: dict[int, conversations.Turn] = {}
        self.keywords = by_keyword.KeywordEvidence(len(self.mask))

        terms = query_terms(query)
        with damage.watching(damage.Part.KEYWORDS):
            prefix = terms[-1] if as_you_type and terms else ""
            self.keywords = by_keyword.gather(terms, wanted, self.mask, weights, prefix=prefix)
        by_words = [self.keywords.best(max(weights.by_keyword, 2 * k), group.mask) for group in self.groups]
        self.vector = self._vector_from(embedding)
        for group, rows in zip(self.groups, by_words, strict=True):
            if self.vector is not None:
                with damage.watching(damage.Part.VECTORS):
                    rows.update(by_meaning.candidates(self.vector, group.mask, k, weights))
                    group.centre = by_meaning.centre_of(self.index, wanted, group.kinds, group.population)
            self._admit(rows, group)

    def expand(self) -> None:
        for group in self.groups:
            scores = self._scores_of(group)
            seeds = expansion.seeds_of(scores, self.weights)
            self._gain(expansion.pass_to_related(seeds, self.mask, self.weights))
            if group.kinds != REFERENCES:
                self._gain(conversations.pass_to_neighbours(seeds, self.turns, self.weights))
                self._gain(conversations.pass_to_whole(seeds, self.turns, self.weights))
            elif scores:
                files = dict(zip(scores, self.index.catalog.columns["thread"][list(scores)].tolist(), strict=True))
                self._gain(merging.by_file({row: score.fit for row, score in scores.items()}, files, self.weights))

    def finalists(self, k: int) -> list[Hit]:
        """Return the best candidates of each kind, after adding the parts of their scores that need their text."""
        hits = []
        for memory in memories_at([row for group in self.groups for row in self._best_of(group, k)]):
            # A write may have landed, or a file changed, since the mask was made.
            if self.wanted.admits(memory) and self.references.is_served(memory):
                memory.scope, score = self.view.scopes[memory.scope_id], self.scores[memory.row]
                score.coverage += self.keywords.common_coverage(memory.content)
                score.keywords = self._keyword_score(memory.row, score.coverage)
                if memory.row in self.turns and self.keywords.shares.keys() & terms_in_order(memory.content[:40])[:1]:
                    score.subject += self.weights.speaker
                hits.append(Hit(memory, score))
        for group in self.groups:
            if group.kinds != REFERENCES and group.population <= by_token.MAX_NOTES and self.vector is not None:
                notes = [hit for hit in hits if not hit.memory.path and hit.memory.row not in self.turns]
                by_token.rescore(self.query, notes, self.weights)
            self._set_background(group)
        return hits

    def _groups(self) -> list[_Group]:
        is_note = self.index.catalog.columns["kind"][: len(self.mask)] == Kind.NOTE.value
        masks = {(Kind.NOTE,): self.mask & is_note, REFERENCES: self.mask & ~is_note}
        groups = [_Group(kinds, mask, int(np.count_nonzero(mask))) for kinds, mask in masks.items()]
        return [group for group in groups if group.population]

    def _scores_of(self, group: _Group) -> dict[int, Score]:
        return {row: score for row, score in self.scores.items() if group.mask[row]}

    def _best_of(self, group: _Group, k: int) -> list[int]:
        scores = self._scores_of(group)
        ranked = sorted(scores, key=lambda row: (-scores[row].relevance, -row))
        rows = ranked[: k + self.weights.spare_finalists]
        if len(rows) == len(ranked) or not (self.keywords.common_share or self.turns):
            return rows
        # Those further down come too, if what their text may add could still carry them into the first k.
        needed, common_share = scores[ranked[k - 1]].relevance, self.keywords.common_share
        for row in ranked[len(rows) : k + self.weights.finalists]:
            at_stake = self._keyword_score(row, scores[row].coverage + common_share) - scores[row].keywords
            if scores[row].relevance + at_stake + (self.weights.speaker if row in self.turns else 0.0) > needed:
                rows.append(row)
        return rows

    def _set_background(self, group: _Group) -> None:
        scores = self._scores_of(group).values()
        mean = None if group.centre is None or self.vector is None else float(self.vector @ group.centre)
        level = background((score.fit for score in scores), mean, group.population, self.weights)
        for score in scores:
            score.background = level

    def _keyword_score(self, row: int, coverage: float) -> float:
        return fusion.keyword_score(coverage, self.keywords.rare_words, is_turn=row in self.turns, weights=self.weights)

    def _gain(self, gains: Mapping[int, float]) -> None:
        new_rows = gains.keys() - self.scores.keys()
        for group in self.groups:
            self._admit({row for row in new_rows if group.mask[row]}, group)
        for row, gain in gains.items():
            self.scores[row].graph += gain

    def _admit(self, new_rows: set[int], group: _Group) -> None:
        if not new_rows:
            return
        rows, likeness = list(new_rows), {}
        if self.vector is not None:
            with damage.watching(damage.Part.VECTORS):
                likeness = by_meaning.likeness(self.vector, group.centre, rows)
        if group.kinds != REFERENCES:
            self.turns |= conversations.turns_among(rows, self.index.catalog, group.mask)
        projects = {key for key, scope in self.view.scopes.items() if self.view.in_project and not scope.is_global}
        scopes = self.index.catalog.columns["scope"][rows].tolist()
        for row, scope, coverage in zip(rows, scopes, self.keywords.coverage(rows), strict=True):
            score = fusion.fuse(likeness.get(row), coverage, is_own_project=scope in projects, weights=self.weights)
            score.keywords = self._keyword_score(row, coverage)
            self.scores[row] = score

    def _vector_from(self, embedding: "Future[tuple[str, Vectors]]") -> Vectors | None:
        try:
            space, lines = embedding.result()
        except Unavailable as error:
            self.notices.append(notices.keywords_only(error))
            return None
        return lines[0] if space == self.index.space else None
