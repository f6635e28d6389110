"""Corrections where one clause denies or withdraws what the other affirms."""

from memory.judge import lexicon
from memory.judge.difference import Difference
from memory.judge.reading import Kind
from memory.judge.rewording import agree_but_for_denial
from memory.judge.rulings import Entail, Ruling, Verdict

MAX_LOOSE_TERMS = 3
_MODAL = {lexicon.key_of(word) for word in ("need", "allow", "can", "enable", "prefer")}
_UNSURE = Ruling(Verdict.CONFLICT, "may deny it")


def judge_denial(difference: Difference, entail: Entail | None) -> Ruling | None:
    old, new = difference.old, difference.new
    rest = difference.without(word for word in difference.unshared if word.key in _MODAL)
    if not rest.shared or rest.speakers_differ or rest.subjects_differ or rest.light_nouns_differ:
        return None
    if not rest.unshared:
        return _UNSURE if _is_weaker_denial(rest) else Ruling(Verdict.SUPERSEDES, "says the opposite")
    if new.denies and new.announces_change and not rest.only_new:
        return _withdrawal(rest)
    if old.retracts and not rest.only_old:
        return Ruling(Verdict.CONFLICT, "may bring back what was withdrawn")
    if _is_another_matter(rest):
        return None
    if entail and not any(word.is_specific for word in rest.only_old) and agree_but_for_denial(old, new, entail):
        return Ruling(Verdict.SUPERSEDES, "says the opposite in other words")
    return _UNSURE if new.announces_change or not all(rest.sides) else None


def _is_weaker_denial(rest: Difference) -> bool:
    """`Not required` leaves `allowed` standing."""
    denying, affirming = (rest.old, rest.new) if rest.old.denies else (rest.new, rest.old)
    if not {"need", "prefer"} & (denying.keys - affirming.keys) or affirming.obliges:
        return False
    return not rest.new.announces_change or bool({"allow", "can", "prefer"} & affirming.keys)


def _is_another_matter(rest: Difference) -> bool:
    if any(word.is_specific or word.follows("purpose", "condition") for word in rest.only_new):
        return True
    return len(rest.unshared) > MAX_LOOSE_TERMS + rest.new.announces_change or len(rest.only_new) > len(rest.shared)


def _withdrawal(rest: Difference) -> Ruling | None:
    """The new clause retracts something, and the old one says more about that thing."""
    old, new = rest.old, rest.new
    if rest.old_is_opinion:
        return None
    is_named = any(word.kind is Kind.NAME for word in rest.shared)
    # "The worker dropped messages" is an incident; "the worker dropped Redis" is a decision.
    has_object = any(word.is_term and not word.in_subject and not word.preposition for word in new.words)
    may_be_incident = new.has("removal") and new.subject and has_object and "support" not in new.keys
    is_vague = len(rest.shared) == 1 and rest.shared[0] not in old.subject[-1:]
    if rest.old_is_limited or (not is_named and (may_be_incident or is_vague)):
        return Ruling(Verdict.CONFLICT, "withdraws it, perhaps elsewhere")
    return Ruling(Verdict.SUPERSEDES, "withdraws it")
