"""Applies the user's "not useful" to what Helix offers unasked. A search never looks at it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from memory.db.backend import backend
from memory.db.raw import fetch
from memory.ids import derived_id
from memory.index.stopwords import STOPWORDS
from memory.index.terms import index_terms
from memory.models import Memory, NotUseful, Occasion
from memory.scopes.resolve import View, scope_keys

SEVERAL = 3
LIKE_PROMPT_SHARE = 2 / 3  # Of the words that a prompt shares with a memory, those that the marked prompt did too.
READ_CHARS = 8000  # From each end of a prompt.
_COMMON_TERMS = frozenset(index_terms(" ".join(STOPWORDS)))


@dataclass(frozen=True)
class Trigger:
    """What a hook answers. `names` are the files, commands or error lines at hand, and `subject` is for the user."""

    occasion: Occasion
    subject: str = ""
    names: Sequence[str] = ()

    def cues_for(self, memory: Memory) -> list[str]:
        """Hash what brought a memory. Of a prompt that is only the memory's own words, so the rest stays unknown."""
        found = self._terms & index_terms(memory.content) if self.occasion == Occasion.PROMPT else self.names
        return sorted({derived_id("cue", each) for each in found})

    @cached_property
    def _terms(self) -> set[str]:
        ends = f"{self.subject[:READ_CHARS]}\n{self.subject[READ_CHARS:][-READ_CHARS:]}"
        return index_terms(ends) - _COMMON_TERMS


def wanted(view: View, trigger: Trigger, memories: Sequence[Memory]) -> list[Memory]:
    """Drop the memories that were not useful on a like occasion, or too often for so slight a match."""
    if not memories:
        return []
    found = NotUseful.objects.filter(memory_id__in=[each.id for each in memories]).exclude(occasion=Occasion.BRIEFING)
    marks, uids = defaultdict(list), _uids_in(view) if found else ()
    for mark in found:
        if mark.scope_uid in uids:
            marks[mark.memory_id].append(mark)
    return [each for each in memories if each.id not in marks or _is_wanted(each, trigger, marks[each.id])]


def briefing_marks(view: View) -> Counter[str]:
    """Count how often each memory was not useful in a briefing."""
    sql = f"SELECT memory_id, scope_uid FROM {NotUseful._meta.db_table} WHERE occasion = %s"
    marks = fetch(sql, [Occasion.BRIEFING.value], using=backend.local)
    uids = _uids_in(view) if marks else ()
    return Counter(memory_id for memory_id, scope_uid in marks if scope_uid in uids)


def last_marked(view: View, ids: Sequence[str]) -> dict[str, datetime]:
    """Return when each of these was last marked as not useful in a briefing, for those that were."""
    marks = NotUseful.objects.filter(memory_id__in=ids, occasion=Occasion.BRIEFING).order_by("at") if ids else ()
    uids = _uids_in(view) if marks else ()
    return {mark.memory_id: mark.at for mark in marks if mark.scope_uid in uids}


def _uids_in(view: View) -> set[str]:
    """In a team this is a query, so ask once for all marks."""
    return {uid for uid, key in scope_keys().items() if key in view.scopes}


def _is_wanted(memory: Memory, trigger: Trigger, marks: list[NotUseful]) -> bool:
    cues = set(trigger.cues_for(memory))
    if any(_is_alike(mark, trigger, cues) for mark in marks):
        return False
    if len(marks) < SEVERAL or trigger.occasion == Occasion.ERROR:
        return True
    if trigger.occasion == Occasion.PROMPT:
        return len(cues) > len(marks)
    return any(name.rpartition("/")[2] in memory.content for name in trigger.names)


def _is_alike(mark: NotUseful, trigger: Trigger, cues: set[str]) -> bool:
    is_prompt = trigger.occasion == Occasion.PROMPT
    if mark.cues is None or is_prompt != (mark.occasion == Occasion.PROMPT):
        return False
    known = len(cues.intersection(mark.cues))
    return known >= LIKE_PROMPT_SHARE * len(cues) if is_prompt else known > 0
