"""Leaves out a result that says nothing beyond a better one."""

import re
from collections.abc import Iterable, Iterator

from memory.index.terms import plain
from memory.recall.score import Hit

_WORD = re.compile(r"\w+|[^\w\s.,;!`'\"]")
# Words that can come and go without changing a statement. Negations, tenses and numbers are not among them.
_FILLER = {"the", "an", "is", "are", "we", "our", "this", "that", "also", "just", "please"}


def without_duplicates(hits: Iterable[Hit]) -> Iterator[Hit]:
    """Yield the hits that do not duplicate an earlier one.

    They are compared by words, never by cosine: a correction is as close to the old fact as a duplicate is.
    """
    seen: set[tuple[str, ...]] = set()
    for hit in hits:
        if (said := words_of(hit.memory.content)) not in seen:
            seen.add(said)
            yield hit


def words_of(text: str) -> tuple[str, ...]:
    """Return a text's words without fillers. They stay in order, since "A calls B" is not "B calls A"."""
    words = _WORD.findall(plain(text).casefold())
    return tuple(word for word in words if word not in _FILLER) or (text,)
