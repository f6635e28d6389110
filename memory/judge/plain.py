"""Compares two texts by their words alone. It folds only what is plainly the same, and never retires."""

import re
from itertools import takewhile
from operator import eq

from memory.core.patterns import lazy_pattern
from memory.judge import guards
from memory.judge.rulings import Ruling, Verdict
from memory.judge.wording import Wording

TELLS_OF_CHANGE = lazy_pattern(
    r"\b(?:now|no longer|any ?more|instead|actually|correction"
    r"|(?:switch|mov|migrat|chang|replac|renam|remov|dropp)ed)\b",
    re.IGNORECASE,
)
# Verbs that take one thing at a time, unlike "supports" or "accepts".
_NOW_CHOOSES = lazy_pattern(
    r"\bnow (uses?|prefers?|(?:runs?|go(?:es)?|lives?|stored|hosted|kept|sent) (?:on|in|at|through))\b", re.IGNORECASE
)
_ADDS = lazy_pattern(r"\b(?:also|too|as well)\b", re.IGNORECASE)
_SYMBOL = lazy_pattern(r"""[^\w\s.,:;!'"`()-]""")
MIN_SHARED_WORDS = 2
MAX_VALUE_WORDS = 2


def compare_words(old_text: str, new_text: str) -> Ruling:
    old, new = Wording.of(old_text), Wording.of(new_text)
    detail = guards.clash(old, new)
    is_same = old.words == new.words and _SYMBOL.findall(old.text) == _SYMBOL.findall(new.text)
    if old.words and is_same and not detail and not guards.has_detail_of_its_own(old, new):
        return Ruling(Verdict.DUPLICATE, "the same words")
    if not (guards.are_other_settings(old, new) or guards.are_numbered_apart(old, new)):
        if _differ_at_the_end(old, new, has_clash=bool(detail)) or (detail and _share_the_rest(old, new)):
            return Ruling(Verdict.CONFLICT, f"they differ only in {detail or 'their last words'}", is_sure=False)
        if TELLS_OF_CHANGE.search(new.text) and len(set(old.stems) - set(new.stems)) <= len(set(old.stems)) // 3:
            return Ruling(Verdict.CONFLICT, "the newer tells of a change to the same thing", is_sure=False)
    return Ruling(Verdict.DISTINCT, "their words differ")


def tells_of_another_value(old: Wording, new: Wording) -> bool:
    """Tell whether the newer restates the older with "now" and another choice, as in "We now use pnpm"."""
    if not (chosen := _NOW_CHOOSES.search(new.text)) or _ADDS.search(new.text):
        return False
    opening = Wording.of(new.text[: chosen.start()] + chosen[1]).stems
    value, rest = old.stems[len(opening) : len(opening) + 1], old.stems[len(opening) + MAX_VALUE_WORDS :]
    return old.stems[: len(opening)] == opening and not set(value) <= set(new.stems) and set(rest) <= set(new.stems)


def _differ_at_the_end(old: Wording, new: Wording, *, has_clash: bool) -> bool:
    """Tell whether both say something of one subject, and then give it different values."""
    shared = sum(takewhile(bool, map(eq, old.stems, new.stems)))
    has_values = all(0 < len(each.stems) - shared <= MAX_VALUE_WORDS for each in (old, new))
    return has_values and shared >= (1 if has_clash else MIN_SHARED_WORDS)


def _share_the_rest(old: Wording, new: Wording) -> bool:
    """Tell whether one has no word of its own, or none but a value late in the text. An early one is the subject."""
    own = [place for place, stem in enumerate(old.stems) if stem not in new.stems]
    is_value = len(own) == 1 and own[0] >= len(old.stems) / 2 and old.overlap(new) >= guards.NEAR_IDENTICAL_OVERLAP
    return is_value or not own or set(new.stems) <= set(old.stems)
