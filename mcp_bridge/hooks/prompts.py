"""Chooses the memories that a prompt gets unasked."""

import re

from memory.core.days import today
from memory.core.limits import MAX_SLICE_BYTES
from memory.embedding import selection
from memory.importers import Role
from memory.index.catalog import Filter, Kind
from memory.index.terms import query_terms
from memory.models import Memory
from memory.recall.endings import ended_on
from memory.recall.references import References
from memory.recall.search import Hit, Search
from memory.recall.weights import FOR_PROMPTS, Weights
from memory.scopes.resolve import View
from memory.validation import clean_text

RESULTS = 3
CANDIDATES = 8
QUERY_CHARS = 1000
READ_CHARS = 8000  # From each end of a prompt. What lies between is pasted.
MAX_PARTS = 8
MIN_PART_TERMS = 3

_BOUNDARY = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])|\n")
_NUMBER = re.compile(r"\d+")
_FAILURE = re.compile(r"error|exception|fail|fatal|denied|refused|timed? ?out|cannot|not found", re.IGNORECASE)


def memories_for(view: View, prompt: str, weights: Weights = FOR_PROMPTS) -> list[Memory]:
    """Return the memories that clearly bear on a prompt, best first.

    Chat, a pasted log or a second question dilutes the whole, so each sentence or line may also bring its best note.
    """
    if len(prompt) > 2 * READ_CHARS:
        prompt = f"{prompt[:READ_CHARS]}\n{prompt[-READ_CHARS:]}"
    prompt = clean_text(prompt, field="prompt", max_bytes=MAX_SLICE_BYTES)
    search, references = Search(view, CANDIDATES, weights=weights), References(view)

    def clear_hits(query: str, wanted: Filter, least: float) -> list[Hit]:
        hits = [hit for hit in search.nearest(query[:QUERY_CHARS], wanted) if hit.score.strength >= least]
        offered = references.unloaded([hit.memory for hit in hits if _may_come(hit, references, weights)])
        return sorted((hit for hit in hits if hit.memory in offered), key=lambda hit: -hit.score.strength)

    whole = clear_hits(prompt, Filter(view.scopes), weights.unasked)
    chosen = [hit for hit in whole if hit.score.strength >= whole[0].score.strength - weights.unasked_behind]
    # The hook waits a second at most, which is too little to ask a slower model several times.
    for part in parts_of(prompt) if selection.current().is_quick else ():
        chosen += clear_hits(part, Filter(view.scopes, kinds=[Kind.NOTE]), weights.unasked_by_part)[:1]
    chosen.sort(key=lambda hit: -hit.score.strength)
    return list(dict.fromkeys(hit.memory for hit in chosen))[:RESULTS]


def parts_of(prompt: str) -> list[str]:
    """Return the sentences and lines that are worth a search of their own.

    Of too many, those at the ends are kept, where people type, then questions, and then reports of a failure.
    """
    # A log repeats its lines with other numbers.
    distinct = {_NUMBER.sub("0", part.strip()): part.strip() for part in _BOUNDARY.split(prompt)}
    parts = [part for part in distinct.values() if part != prompt and len(query_terms(part)) >= MIN_PART_TERMS]

    def priority(place: int) -> tuple[bool, bool, bool, int]:
        from_end = min(place, len(parts) - 1 - place)
        return from_end > 1, not parts[place].endswith(("?", "？")), not _FAILURE.search(parts[place]), from_end

    return [parts[place] for place in sorted(range(len(parts)), key=priority)[:MAX_PARTS]]


def _may_come(hit: Hit, references: References, weights: Weights) -> bool:
    """Of a repository's files only the rules come unasked, since the agent can search or open the rest."""
    memory = hit.memory
    if not memory.path:
        return ended_on(memory, today()) is None
    is_offered = not memory.in_checkout or references.document_of(memory).role == Role.RULES
    return is_offered and hit.score.strength >= weights.unasked_reference
