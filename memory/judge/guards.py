"""Finds the differences that forbid a fold or a retirement, whatever the model says."""

import re

from memory.core.patterns import lazy_pattern
from memory.judge.wording import Wording

# From this overlap on, two texts are the same sentence but for a word or two.
NEAR_IDENTICAL_OVERLAP = 0.6
SAME_WORDS_OVERLAP = 0.8
_UNORDERED = frozenset({"and", "or"})
_DIGITS = lazy_pattern(r"\d+(?:[-.:,]\d+)*")
_SETTING = lazy_pattern(
    r"\b(?:(prod)(?:uction)?|(staging)|(dev|local)(?:elopment|ly)?|(ci)|(windows)|(mac)(?:os)?|(linux)|(ios)|(android)"
    r"|(chrome)|(firefox)|(safari))\b",
    re.IGNORECASE,
)


def clash(old: Wording, new: Wording) -> str:
    """Name the kind of detail that each text has in its own way, or return an empty string."""
    if _lacks_number(old, new) and _lacks_number(new, old):
        return "a number"
    if old.units - new.units and new.units - old.units:
        return "a unit"
    if old.operators - new.operators and new.operators - old.operators:
        return "an operator"
    if _lacks_identifier(old, new) and _lacks_identifier(new, old):
        return "an identifier"
    if old.is_negative != new.is_negative and old.overlap(new) >= NEAR_IDENTICAL_OVERLAP:
        return "a negation"
    if old.overlap(new) >= SAME_WORDS_OVERLAP and _is_reordered(old.stems, new.stems):
        return "the order of their parts"
    return ""


def has_detail_of_its_own(old: Wording, new: Wording) -> bool:
    """Tell whether a fold, which keeps one wording, could drop a detail."""
    if _lacks_number(old, new) or _lacks_number(new, old) or _differ_in_one_spelling(old, new):
        return True
    if old.overlap(new) >= SAME_WORDS_OVERLAP:
        return old.operators != new.operators or _lacks_identifier(old, new) or _lacks_identifier(new, old)
    return not (all(map(new.mentions, old.identifiers)) and all(map(old.mentions, new.identifiers)))


def are_other_settings(old: Wording, new: Wording) -> bool:
    """Tell whether each names an environment or a platform that the other does not."""
    one, other = ({found.lastindex for found in _SETTING.finditer(each.text)} for each in (old, new))
    return bool(one - other and other - one)


def differ_only_in_numbers(old: Wording, new: Wording) -> bool:
    return _DIGITS.sub("0", old.text) == _DIGITS.sub("0", new.text)


def are_numbered_apart(old: Wording, new: Wording) -> bool:
    """Tell whether they are one sentence with several numbers changed, as two items of a numbered series are."""
    changes = zip(_DIGITS.findall(old.text), _DIGITS.findall(new.text), strict=False)
    return differ_only_in_numbers(old, new) and sum(before != after for before, after in changes) > 1


def _lacks_number(one: Wording, other: Wording) -> bool:
    """Tell whether `other` lacks a number of `one`. The word "one" is too often no number to be missed."""
    return bool((one.numbers | one.spelled_numbers - {"1"}) - other.numbers - other.spelled_numbers)


def _lacks_identifier(one: Wording, other: Wording) -> bool:
    return not all(map(other.names, one.identifiers))


def _differ_in_one_spelling(old: Wording, new: Wording) -> bool:
    """Tell whether a plural or a capital is all that differs, as it is between the names `role` and `roles`."""
    bare_old, bare_new = ([word.casefold().removesuffix("s") for word in each.words] for each in (old, new))
    return bare_old == bare_new and old.words != new.words


def _is_reordered(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """Tell whether two parts have changed places around a third.

    "A before B" and "B before A" are. "A and B" and "B and A" are not, nor is a sentence that was made passive.
    """
    if ("by" in old) != ("by" in new):
        return False
    shared = [stem for stem in old if old.count(stem) == new.count(stem) == 1]
    places = [new.index(stem) for stem in shared]
    return any(
        max(places[:middle], default=-1) > places[middle] > min(places[middle + 1 :], default=len(new))
        for middle, stem in enumerate(shared)
        if stem not in _UNORDERED
    )
