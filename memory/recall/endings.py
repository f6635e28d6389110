"""Finds the day on which a memory stopped holding."""

import re
from collections.abc import Iterator
from datetime import date

from memory.core.days import day_of
from memory.core.patterns import lazy_pattern
from memory.core.vocabulary import MemoryType
from memory.models import Memory
from memory.recall.dates import CLEAR_DAYS, DAYS, days_named

_UNIT = "(?:week|month|quarter|year)"
# Not "logs until March are in S3", where the date only says which logs.
_STATED_END = lazy_pattern(
    r"\b(?:until|till|through|(?:ends|expires|lasts)(?: on| in| at)?)"
    rf" (?:the )?(?:end of (?:the )?)?(?:\w{{3,6}}day,? (?=\d))?"
    rf"(?P<end>(?>{DAYS}))(?! (?:is|are)\b(?! in (?:place|effect|force)))",
    re.IGNORECASE,
)
# These also tell of the past and of what programs do, so they count only beside a word for a passing state.
_STATED_PERIOD = lazy_pattern(
    rf"\b(?:(?:from|between) (?:{DAYS}|\d\d?) (?:to|and)|for the(?= next)|(?:for the rest|until the end) of(?: the)?) "
    rf"(?P<end>{CLEAR_DAYS}|{_UNIT}\b)"
    r"|^(?:do not|don't|no) [^,]{0,80}\b(?P<ban>this week|this month|today)\W*$",
    re.IGNORECASE,
)
_PASSING_STATE = lazy_pattern(
    r"\b(?:freeze|frozen|paused|on (?:hold|leave|call|holiday|vacation)|away|out of office|closed|down|off|disabled"
    r"|blocked|suspended|read-only|do not|don't|no)\b",
    re.IGNORECASE,
)
_CUES = ("until", "till", "through", "ends", "expires", "lasts", "from", "between", "for the", "this ", "today")
_SENTENCE = lazy_pattern(r"(?<=[.;!?])\s+|\n")
_CLAUSE = lazy_pattern(r",? (?:so|but|because|and (?:is|are)) ")
_RECURS = lazy_pattern(r"\b(?:every|each|usually|weekly|yearly|annual\w*)\b", re.IGNORECASE)
# An account of the past stays true, and so does a rule that comes round again or says what follows the end.
_STAYS_TRUE = lazy_pattern(
    r"\b(?:was|were|had|did|didn't|used|ran|stayed|lasted|moved|postponed|always)\b"
    r"|\b\w{3,6}days? (?:\w+ )?(?:through|until|till) \w{3,6}day\b|\b(?:fiscal|financial|tax) year\b"
    r"|\b(?:after which|thereafter|from then on)\b",
    re.IGNORECASE,
)


def ended_on(memory: Memory, today: date) -> date | None:
    """Return the day that a memory was replaced, or the last day that it gives itself, once that has passed."""
    if memory.valid_to:
        return day_of(memory.valid_to)
    folded = memory.content.casefold()
    if memory.type == MemoryType.EPISODE or memory.path or not any(cue in folded for cue in _CUES):
        return None
    said = day_of(memory.valid_from)
    sentences = (sentence for sentence in _SENTENCE.split(memory.content) if not _RECURS.search(sentence))
    ends = [end for sentence in sentences for clause in _CLAUSE.split(sentence) for end in _ends_in(clause, said)]
    return max(ends) if ends and max(ends) < today else None


def _ends_in(clause: str, said: date) -> Iterator[date]:
    if _STAYS_TRUE.search(clause):
        return
    for match in _STATED_END.finditer(clause):
        if end := _last_day(match["end"], said):
            yield end
    for match in _STATED_PERIOD.finditer(clause) if _PASSING_STATE.search(clause) else ():
        if (end := _last_day(match["end"] or match["ban"], said)) and end >= said:
            yield end


def _last_day(phrase: str, said: date) -> date | None:
    days = days_named(f"this {phrase}" if re.fullmatch(_UNIT, phrase.casefold()) else phrase, said, ahead=True)
    return days.last if days else None
