"""Forgets a memory by its description, but only on a clear match, so that it never takes the wrong one."""

import re
from dataclasses import dataclass, field

from memory.core.caller import Caller
from memory.core.fingerprints import normal_form
from memory.index.entities import entities_in
from memory.index.terms import index_terms
from memory.recall.search import Hit, search
from memory.recall.work import with_work
from memory.scopes.resolve import view_for
from memory.services import review

MAX_CANDIDATES = 10
# A clear match has nearly all of the query's words, or means nearly the same; and no other comes close.
CLEAR_COVERAGE = 0.9
CLEAR_COSINE = 0.8
CLEAR_LEAD = 0.3
_NEGATION = re.compile(r"\b(?:no|not|never|stopped|dropped)\b|n['’]t\b", re.IGNORECASE)


@dataclass(frozen=True)
class Forgetting:
    removed: list[str]
    candidates: list[Hit]
    in_review: list[str] = field(default_factory=list)  # Pinned, so an agent can only ask.


def forget_matching(*, caller: Caller, query: str, scope: str = "") -> Forgetting:
    view = view_for(caller, scope)
    recall = search(view=view, query=query, k=MAX_CANDIDATES, keep_duplicates=True)
    hits = with_work(recall, view, query, MAX_CANDIDATES).hits
    # A hand-off that quotes a memory is no rival to it.
    if match := _clear_match(query, recall.hits) or _clear_match(query, hits):
        removed, in_review = review.forget_or_ask(caller=caller, ids=[match.memory.id], scope=scope)
        return Forgetting(removed, [], in_review)
    return Forgetting([], hits)


def _clear_match(query: str, hits: list[Hit]) -> Hit | None:
    exact = [hit for hit in hits if normal_form(hit.memory.content) == normal_form(query)]
    if len(exact) == 1:
        return exact[0]
    if not hits:
        return None
    best, *others = hits
    fits = best.score.coverage >= CLEAR_COVERAGE or (best.score.cosine >= CLEAR_COSINE and best.score.coverage >= 0.5)
    rivals = [
        other
        for other in others
        if other.score.coverage >= min(best.score.coverage, CLEAR_COVERAGE)
        or best.score.match - other.score.match < CLEAR_LEAD
    ]
    return best if fits and not (rivals or best.memory.pinned or _says_otherwise(query, best.memory.content)) else None


def _says_otherwise(query: str, content: str) -> bool:
    """Say whether the query differs from the content in a number, a name or a negation.

    A correction resembles the fact that it replaced in all else.
    """
    particulars = " ".join([*re.findall(r"\b\w*\d\w*", query), *(entity.name for entity in entities_in(query))])
    lacks_one = not index_terms(particulars) <= index_terms(content)
    return lacks_one or bool(_NEGATION.search(query)) != bool(_NEGATION.search(content))
