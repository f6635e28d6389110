"""Leaves out a result that says nothing beyond a better one."""

from collections.abc import Iterable, Iterator

from memory.index.terms import index_terms, terms_in_order
from memory.models import Memory
from memory.recall.score import Hit

# Words that can come and go without changing a statement. Negations and numbers are not among them.
_FILLER = index_terms("a an the is are was we our i my it this that do does of to also just please")


def without_repeats(hits: Iterable[Hit]) -> Iterator[Hit]:
    """Judged by words, never by cosine: a correction is as close to the old fact as a repeat is."""
    seen: set[tuple[str, ...]] = set()
    for hit in hits:
        if (said := gist(hit.memory)) not in seen:
            seen.add(said)
            yield hit


def gist(memory: Memory) -> tuple[str, ...]:
    """In order, since "A calls B" is not "B calls A"."""
    return tuple(term for term in terms_in_order(memory.content) if term not in _FILLER) or (memory.content,)
