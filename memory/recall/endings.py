"""Finds the day on which a memory stopped holding."""

import re
from datetime import date

from memory.core.days import day_of
from memory.core.vocabulary import MemoryType
from memory.models import Memory
from memory.recall.dates import DAYS, days_named

_STATED_END = re.compile(
    r"\b(?:until|till|through|(?:ends|expires|lasts)(?: on| in| at)?)"
    rf" (?:the )?(?:end of (?:the )?)?(?:\w{{3,6}}day,? (?=\d))?(?P<end>{DAYS})",
    re.IGNORECASE,
)
_CUES = ("until", "till", "through", "ends", "expires", "lasts")
_SENTENCE = re.compile(r"(?<=[.;!?])\s+|\n")
# An account of the past stays true, and so does a rule that comes round again.
_STAYS_TRUE = re.compile(
    r"\b(?:was|were|had|did|didn't|used|ran|stayed|lasted|every|each|always|usually|weekly|yearly|annual\w*)\b"
    r"|\b\w{3,6}days? (?:through|until|till) \w{3,6}day\b|\b(?:fiscal|financial|tax) year\b",
    re.IGNORECASE,
)


def ended_on(memory: Memory, today: date) -> date | None:
    """Return the day that a memory was replaced, or the last day that it gives itself, once that has passed."""
    if memory.valid_to:
        return day_of(memory.valid_to)
    text = memory.content.casefold()
    if memory.type == MemoryType.EPISODE or memory.path or not any(cue in text for cue in _CUES):
        return None
    sentences = (sentence for sentence in _SENTENCE.split(text) if not _STAYS_TRUE.search(sentence))
    phrases = (match["end"] for sentence in sentences for match in _STATED_END.finditer(sentence))
    ends = [days.last for phrase in phrases if (days := days_named(phrase, day_of(memory.valid_from), ahead=True))]
    return max(ends) if ends and max(ends) < today else None
