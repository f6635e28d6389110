"""Quotes the later note that disputes a memory, for an agent that is given the memory unasked.

A search finds both sides of a conflict. A briefing or a hook may bring only the older, and an id says nothing.
"""

from memory.models import Memory
from memory.recall.cards import Card
from memory.recall.replaced import abridged
from memory.recall.rows import memories_with_ids

LATER = "later_note_says"


def later_words(memory: Memory, marks: Card) -> Card:
    """Return the mark to add to a memory's others, if it needs one."""
    rivals = memories_with_ids(marks["conflicts_with"]) if "conflicts_with" in marks else []
    later = [rival for rival in rivals if not rival.path and rival.valid_from > memory.valid_from]
    if memory.path or not later:
        return {}
    return {LATER: abridged(" ".join(max(later, key=lambda rival: rival.valid_from).content.split()))}
