"""Decides whether a new clause makes an old one false: by giving it up, by denying it, or by another value."""

from dataclasses import replace

from memory.learning.judge import lexicon
from memory.learning.judge.clauses import Clause, Words
from memory.learning.judge.difference import Difference, job_words, missing_from
from memory.learning.judge.reading import Kind
from memory.learning.judge.rulings import Entail, Ruling, Verdict
from memory.learning.judge.values import Clash, find_clash

SURE = 0.85
MAX_LOOSE_TERMS = 3


def find_correction(old: Clause, new: Clause, entail: Entail | None) -> Ruling | None:
    if old.is_tentative or new.is_tentative or old.is_history or new.is_history:
        return None
    difference = Difference.between(old, new)
    if old.denies != new.denies:
        return _denial(difference, entail)
    if old.denies:
        return None
    given_up = missing_from(new.keys, (word for word in new.rejected if word.is_term))
    if any(word.key in old.keys for word in given_up):
        return _exchange(difference, given_up)
    clash = find_clash(difference)
    return _other_value(difference, clash, entail) if clash else None


def _exchange(difference: Difference, given_up: Words) -> Ruling | None:
    """The new clause names the old value as the one that it replaces."""
    old, new = difference.old, difference.new
    successor = new.adopted or tuple(
        word for word in difference.only_new if not word.in_subject and not word.preposition
    )
    rest = difference.without((*given_up, *successor))
    rest = rest.without(job_words(rest.unshared, given_up))
    if rest.speakers_differ or (rest.subjects_differ and not rest.shared):
        return None
    if any(word.is_specific for word in rest.only_old) and any(word.is_specific for word in rest.only_new):
        return None
    is_named_in_full = not any(word.is_specific for word in missing_from(old.keys, given_up))
    is_amount = all(word.kind is Kind.QUANTITY for word in given_up)
    if rest.only_new and rest.only_old and not rest.shared and is_amount:
        return None
    is_narrower = any(word.is_specific or not rest.shared for word in rest.only_new)
    is_aside = not new.announces_change and bool(rest.unshared)  # "Use X, not Y" may be about another matter.
    if is_aside and not rest.shared and rest.only_new:
        return None
    if is_narrower or is_aside or rest.subjects_differ or not is_named_in_full or (is_amount and not rest.shared):
        return Ruling(Verdict.CONFLICT, "replaces the same value, perhaps elsewhere")
    return Ruling(Verdict.SUPERSEDES, "names the old value as replaced")


def _denial(difference: Difference, entail: Entail | None) -> Ruling | None:
    """One clause denies. The old one falls if what is denied is just what the other affirms."""
    old, new = difference.old, difference.new
    modal = [word for word in difference.unshared if word.key in ("need", "allow", "can", "enable", "prefer")]
    rest = difference.without(modal)
    if not rest.shared or rest.speakers_differ or rest.subjects_differ or rest.light_nouns_differ:
        return None
    if not rest.unshared:
        if _is_weaker_denial(old, new):
            return Ruling(Verdict.CONFLICT, "may deny it")
        return Ruling(Verdict.SUPERSEDES, "says the opposite")
    if new.retracts and not rest.only_new:
        if any(word.key in lexicon.QUALIFIERS and word.preposition for word in rest.only_old):
            return Ruling(Verdict.CONFLICT, "withdraws it, perhaps elsewhere")
        return Ruling(Verdict.SUPERSEDES, "withdraws it")
    if any(word.is_specific or word.follows("purpose", "condition") for word in rest.only_new):
        return None
    if len(rest.unshared) > MAX_LOOSE_TERMS + new.announces_change or len(rest.only_new) > len(rest.shared):
        return None
    if (
        entail
        and not any(word.is_specific for word in rest.only_old)
        and _equivalent(_affirmed(old), _affirmed(new), entail)
    ):
        return Ruling(Verdict.SUPERSEDES, "says the opposite in other words")
    if new.announces_change or not (rest.only_old and rest.only_new):
        return Ruling(Verdict.CONFLICT, "may deny it")
    return None


def _is_weaker_denial(old: Clause, new: Clause) -> bool:
    """`Not required` leaves `allowed` standing."""
    denying, affirming = (old, new) if old.denies else (new, old)
    return "need" in denying.keys and bool({"allow", "can", "enable"} & (affirming.keys - denying.keys))


def _affirmed(clause: Clause) -> str:
    dropped = ("negation", "ended", "now")
    return " ".join(
        word.key if word.is_term and word.has("negation") else word.text
        for word in clause.kept
        if word.is_term or not word.has(*dropped)
    )


def _other_value(difference: Difference, clash: Clash, entail: Entail | None) -> Ruling | None:
    old, new = difference.old, difference.new
    rest = difference.without((*clash.old, *clash.new))
    rest = rest.without(job_words(rest.unshared, clash.old + clash.new))
    if rest.speakers_differ or (not rest.shared and rest.only_old and rest.only_new):
        return None
    if any(word.is_specific and word.key not in ("max", "min") for word in rest.only_new):
        return None
    is_amount = clash.old[0].kind is Kind.QUANTITY
    if not rest.shared and not (old.keys & new.keys) - lexicon.LIGHT_VERBS and (is_amount or rest.unshared):
        return None
    unsure = Ruling(Verdict.CONFLICT, "another value for what may be the same thing")
    if rest.light_nouns_differ and not rest.shared:
        return None
    if _only_verbs(rest.unshared, is_amount, new) and not rest.light_nouns_differ:
        return Ruling(Verdict.SUPERSEDES, "another value for the same thing") if clash.is_certain else unsure
    if len(rest.unshared) > MAX_LOOSE_TERMS + len(rest.shared) // 2:
        return None
    if any(word.is_specific for word in rest.only_old) and any(word.is_specific for word in rest.only_new):
        return None
    if entail and clash.is_certain and not any(word.kind is Kind.NAME for word in rest.unshared):
        # With the values made equal, two statements about the same attribute become paraphrases.
        if _equivalent(_with_value(old, clash), _affirmed(new), entail):
            return Ruling(Verdict.SUPERSEDES, "another value, in other words")
    if rest.subjects_differ or not (clash.is_certain or new.announces_change or not rest.only_new):
        return None
    return unsure


def _only_verbs(words: Words, is_amount: bool, new: Clause) -> bool:
    """A change leaves out the old verb (`moved to`), and an amount's bound often goes unsaid."""
    if not words:
        return True
    is_unsaid = [word.key not in new.keys and not word.in_subject for word in words]
    return (
        new.announces_change
        and all(is_unsaid)
        and all(
            w.kind is Kind.PLAIN and (not w.preposition or is_amount) and not w.follows("purpose", "condition")
            for w in words
        )
    )


def _with_value(old: Clause, clash: Clash) -> str:
    value = replace(clash.old[0], text=" ".join(word.text for word in clash.new))
    words = tuple(value if word is clash.old[0] else word for word in old.kept if word not in clash.old[1:])
    return _affirmed(replace(old, words=words))


def _equivalent(one: str, other: str, entail: Entail) -> bool:
    return all(inference.entailment >= SURE for inference in entail([(one, other), (other, one)]))
