"""Corrections that name the old value: `from X to Y`, `Y replaced X`, `Y, not X`."""

from memory.judge import lexicon
from memory.judge.clauses import Words
from memory.judge.difference import Difference, job_words, missing_from
from memory.judge.reading import Kind
from memory.judge.rulings import Ruling, Verdict


def judge_exchange(difference: Difference, given_up: Words) -> Ruling | None:
    rest = difference.without(given_up + (difference.new.adopted or _offered_instead(difference)))
    rest = rest.without(job_words(rest.unshared, given_up))
    if rest.speakers_differ or rest.old_is_opinion or rest.specifics_differ:
        return None
    is_amount = all(word.kind is Kind.QUANTITY for word in given_up)
    is_aside = not rest.new.announces_change  # "Use X, not Y" may be about another matter altogether.
    if not rest.shared and (rest.subjects_differ or (is_amount and all(rest.sides)) or (is_aside and rest.only_new)):
        return None
    is_named_in_full = not any(word.is_specific for word in missing_from(rest.old.keys, given_up))
    is_unanchored = (is_aside and rest.unshared) or (is_amount and not rest.shared)
    if is_unanchored or not is_named_in_full or _may_apply_elsewhere(rest):
        return Ruling(Verdict.CONFLICT, "replaces the same value, perhaps elsewhere")
    return Ruling(Verdict.SUPERSEDES, "names the old value as replaced")


def _may_apply_elsewhere(rest: Difference) -> bool:
    is_narrower = any(word.is_specific or not rest.shared for word in rest.only_new)
    return is_narrower or rest.old_is_limited or rest.subjects_differ or rest.light_nouns_differ


def _offered_instead(difference: Difference) -> Words:
    """The new clause's object, or else `Y` in `on Y, not X`."""
    new = difference.new
    start = next(index for index, word in enumerate(new.words) if word is new.rejected[0])
    last = [word for word in new.words[:start] if word.is_term][-1:]
    objects = [word for word in difference.only_new if not word.in_subject and not word.preposition]
    return tuple(objects or [word for word in last if not word.follows("purpose") and word.key not in lexicon.PLACES])
