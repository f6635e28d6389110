"""Holds the candidates of one search, each scored by both meaning and keywords, whichever of them found it."""

from collections.abc import Mapping
from concurrent.futures import Future

import numpy as np

from memory.core.errors import Unavailable
from memory.core.vectors import Vectors
from memory.embedding import selection
from memory.index import cache, damage
from memory.index.catalog import Filter
from memory.index.terms import query_terms, terms_in_order
from memory.recall import by_keyword, by_meaning, conversations, expansion, fusion, notices
from memory.recall.references import References
from memory.recall.rows import memories_at
from memory.recall.score import Hit, Score
from memory.recall.weights import Weights
from memory.scopes.resolve import View


class Pool:
    def __init__(self, query: str, view: View, wanted: Filter, k: int, weights: Weights, *, as_you_type: bool) -> None:
        self.view, self.wanted, self.weights, self.index = view, wanted, weights, cache.get()
        self.references = References(view)
        self.mask = self.references.visible(wanted)
        self.notices: list[str] = []
        self.scores: dict[int, Score] = {}
        self.turns: dict[int, conversations.Turn] = {}
        self.keywords = by_keyword.KeywordEvidence(len(self.mask))
        self.centre: Vectors | None = None
        # On another core, while this one reads the keywords.
        embedding = selection.aside.submit(selection.embed, [query])

        terms = query_terms(query)
        self.phrase = "" if query.isalnum() else query.casefold()  # One word is already covered by its term.
        with damage.watching(damage.Part.KEYWORDS):
            prefix = terms[-1] if as_you_type and terms else ""
            self.keywords = by_keyword.gather(terms, wanted, self.mask, weights, prefix=prefix)
        rows = self.keywords.best(max(weights.by_keyword, 2 * k))
        self.vector = self._vector_from(embedding)
        if self.vector is not None:
            with damage.watching(damage.Part.VECTORS):
                rows.update(by_meaning.candidates(self.vector, self.mask, k, weights))
                self.centre = by_meaning.centre_of(self.index, wanted.scopes, int(np.count_nonzero(self.mask)))
        self._admit(rows)

    def expand(self) -> None:
        seeds = expansion.seeds_of(self.scores, self.weights)
        self._gain(expansion.pass_to_related(seeds, self.mask, self.weights))
        self._gain(conversations.pass_to_neighbours(seeds, self.turns, self.weights))
        self._gain(conversations.pass_to_whole(seeds, self.turns, self.weights))

    def finalists(self, k: int) -> list[Hit]:
        """Return the best candidates so far, after adding the parts of their scores that need their text."""
        ranked = sorted(self.scores, key=lambda row: (-self.scores[row].relevance, -row))
        rows = ranked[: k + self.weights.spare_finalists]
        # Those further down come too, if what their text may add could still carry them into the first k.
        at_stake = self.weights.keywords * self.keywords.common_share
        if self.turns:
            at_stake += self.weights.speaker
        if at_stake and len(ranked) > len(rows):
            needed = self.scores[ranked[k - 1]].relevance - at_stake
            runners_up = ranked[len(rows) : k + self.weights.finalists]
            rows += [row for row in runners_up if self.scores[row].relevance > needed]
        hits = []
        for memory in memories_at(rows):
            # A write may have landed, or a file changed, since the mask was made.
            if self.wanted.admits(memory) and self.references.is_served(memory):
                memory.scope, score = self.view.scopes[memory.scope_id], self.scores[memory.row]
                fusion.add_coverage(score, self.keywords.common_coverage(memory.content), self.weights)
                if self.phrase and score.coverage > 0.99 and self.phrase in memory.content.casefold():
                    score.keywords += self.weights.phrase
                if memory.row in self.turns and self.keywords.shares.keys() & terms_in_order(memory.content[:40])[:1]:
                    score.subject += self.weights.speaker
                hits.append(Hit(memory, score))
        return hits

    def _gain(self, gains: Mapping[int, float]) -> None:
        self._admit(gains.keys() - self.scores.keys())
        for row, gain in gains.items():
            self.scores[row].graph += gain

    def _admit(self, new_rows: set[int]) -> None:
        if not new_rows:
            return
        rows, likeness = list(new_rows), {}
        if self.vector is not None:
            with damage.watching(damage.Part.VECTORS):
                likeness = by_meaning.likeness(self.vector, self.centre, rows)
        projects = {key for key, scope in self.view.scopes.items() if self.view.in_project and not scope.is_global}
        scopes = self.index.catalog.columns["scope"][rows].tolist()
        for row, scope, coverage in zip(rows, scopes, self.keywords.coverage(rows), strict=True):
            self.scores[row] = fusion.fuse(
                likeness.get(row), coverage, is_own_project=scope in projects, weights=self.weights
            )
        self.turns |= conversations.turns_among(rows, self.index.catalog, self.mask)

    def _vector_from(self, embedding: "Future[tuple[str, Vectors]]") -> Vectors | None:
        try:
            space, lines = embedding.result()
        except Unavailable as error:
            self.notices.append(notices.keywords_only(error))
            return None
        return lines[0] if space == self.index.space else None
