"""Corrections that simply give another value: `the timeout is 90s`."""

from itertools import pairwise

from memory.judge import lexicon
from memory.judge.amounts import clash_of_amounts
from memory.judge.choices import clash_of_choices
from memory.judge.clauses import Clause, Words
from memory.judge.difference import Difference, is_minimal_pair, job_words
from memory.judge.predicates import Clash, is_event, takes_many
from memory.judge.quantities import BARE
from memory.judge.reading import Kind
from memory.judge.rewording import agree_but_for_value
from memory.judge.rulings import Entail, Ruling, Verdict

MAX_LOOSE_TERMS = 3
_UNSURE = Ruling(Verdict.CONFLICT, "another value for what may be the same thing")


def judge_values(difference: Difference, entail: Entail | None) -> Ruling | None:
    clash = None if _only_adds(difference) else clash_of_amounts(difference) or clash_of_choices(difference)
    if clash is None:
        return None
    rest = difference.without(clash.old + clash.new)
    if clash.old[0].family == clash.new[0].family:
        rest = rest.without(job_words(rest.unshared, clash.old))
    if _about_other_things(rest, clash):
        return None
    if _same_but_for_the_verb(rest):
        return Ruling(Verdict.SUPERSEDES, "another value for the same thing") if clash.is_certain else _UNSURE
    if rest.specifics_differ or len(rest.unshared) > MAX_LOOSE_TERMS + len(rest.shared) // 2:
        return None
    if entail and _may_be_reworded(rest, clash) and agree_but_for_value(rest.old, rest.new, clash, entail):
        return Ruling(Verdict.SUPERSEDES, "another value, in other words")
    return _UNSURE if _is_worth_a_look(rest, clash) else None


def _only_adds(difference: Difference) -> bool:
    old, new = difference.old, difference.new
    if new.has("also") or (is_event(old) and is_event(new)):
        return True
    if not new.has("change"):
        return takes_many(old) or takes_many(new)
    return takes_many(old) and not any(word.kind is Kind.QUANTITY for word in difference.only_new)


def _about_other_things(rest: Difference, clash: Clash) -> bool:
    if rest.speakers_differ or any(word.is_specific and word.key not in lexicon.BOUNDS for word in rest.only_new):
        return True
    if rest.shared:
        return False
    measures_nothing = clash.old[0].kind is Kind.QUANTITY and not (rest.old.keys & rest.new.keys) - lexicon.LIGHT_VERBS
    return bool(rest.unshared) or measures_nothing or rest.light_nouns_differ


def _same_but_for_the_verb(rest: Difference) -> bool:
    """A change leaves out the old verb: what `is hosted on` one thing has `moved to` another."""
    if rest.only_new or rest.light_nouns_differ:
        return False
    return all(
        rest.new.announces_change and word.kind is Kind.PLAIN and not (word.in_subject or word.preposition)
        for word in rest.only_old
    )


def _may_be_reworded(rest: Difference, clash: Clash) -> bool:
    if not clash.is_certain or any(word.kind is Kind.NAME for word in rest.unshared):
        return False
    values = {word.key for word in clash.old + clash.new}
    return not is_minimal_pair(*([w for w in clause.words if w.key not in values] for clause in (rest.old, rest.new)))


def _counts_its_own_thing(clause: Clause, own: Words) -> bool:
    """`2 disks` is no rival of `4 cores`."""
    return any(word.family == BARE and counted in own for word, counted in pairwise(clause.words))


def _is_worth_a_look(rest: Difference, clash: Clash) -> bool:
    is_amount, has_cue = clash.old[0].kind is Kind.QUANTITY, rest.new.announces_change
    if rest.circumstances_differ or (rest.subjects_differ and not (is_amount and rest.only_heads_differ)):
        return False
    if is_amount and _counts_its_own_thing(rest.old, rest.only_old) and _counts_its_own_thing(rest.new, rest.only_new):
        return False
    if all(rest.sides) and len(rest.unshared) > len(rest.shared) + 1 + (is_amount and has_cue):
        return False
    return clash.is_certain or has_cue or not rest.only_new
