"""Decides whether two statements say the same thing."""

import re

from memory.judge import lexicon
from memory.judge.clauses import Words
from memory.judge.difference import Difference, is_minimal_pair, job_words, missing_from
from memory.judge.reading import Kind, Word
from memory.judge.roles import roles_differ
from memory.judge.rulings import SURE, Entail, Ruling, Verdict
from memory.judge.statement import Statement

MIN_SIMILARITY = 0.65
MAX_REWORDED_TERMS = 4
MAX_REORDERED_TERMS = 7


def find_repeat(old: Statement, new: Statement, similarity: float | None, entail: Entail | None) -> Ruling | None:
    if (
        _headings_differ(old, new)
        or _stance(old) != _stance(new)
        or not _numbers_agree(old, new)
        or roles_differ(old, new)
    ):
        return None
    only_old, only_new = _own_terms(old, new), _own_terms(new, old)
    unshared = only_old + only_new
    if len(job_words(unshared, _sole_term(old, new))) == len(unshared) and _same_frame(old, new):
        return Ruling(Verdict.DUPLICATE, "the same terms in other words")
    if entail is None or not _is_near(old, new, similarity) or _contrast(only_old, only_new):
        return None
    if is_minimal_pair(old.words, new.words):
        return None
    forward, backward = entail([(old.text, new.text), (new.text, old.text)])
    # The model often misses one direction of a plain rewording. A side with no term of its own needs less proof.
    adds_nothing = forward.entailment >= SURE or (not only_new and forward.contradiction < 1 - SURE)
    drops_nothing = backward.entailment >= SURE or (not only_old and backward.contradiction < 1 - SURE)
    if adds_nothing and drops_nothing and max(forward.entailment, backward.entailment) >= SURE:
        return Ruling(Verdict.DUPLICATE, "each implies the other")
    return None


def _headings_differ(old: Statement, new: Statement) -> bool:
    return any(Difference.between(one, other).headings_differ for one in old.clauses[:1] for other in new.clauses[:1])


def _stance(statement: Statement) -> tuple[bool, bool]:
    """What a paraphrase must keep, and what the model is apt to overlook."""
    is_tentative = any(clause.is_tentative for clause in statement.clauses)
    return is_tentative, any(word.key == "again" for word in statement.words)


def _numbers_agree(old: Statement, new: Statement) -> bool:
    """Equal amounts, as `5 minutes` and `300s` are, or the same digits with a unit left unsaid."""
    old_numbers, new_numbers = ([w for w in s.words if w.kind is Kind.QUANTITY] for s in (old, new))
    only_old, only_new = missing_from(new.keys, old_numbers), missing_from(old.keys, new_numbers)
    if any(w.family in lexicon.DIMENSIONS for w in only_old) and any(w.family in lexicon.DIMENSIONS for w in only_new):
        return False
    old_digits, new_digits = (
        sorted(re.findall(r"\d+", " ".join(w.text for w in missing_from(other.keys, one.terms))))
        for one, other in ((old, new), (new, old))
    )
    is_spelt_out = any(not re.search(r"\d", word.text) and word.key != "1 number" for word in only_old + only_new)
    return old_digits == new_digits and not is_spelt_out


def _own_terms(statement: Statement, other: Statement) -> Words:
    """`Not allowed` says no more than `never`, nor `required` more than `must`."""
    implied = {"allow"} if all(clause.denies for clause in other.clauses) else set()
    if any(clause.obliges for clause in other.clauses):
        implied.add("need")
    return missing_from(other.keys | implied, statement.terms)


def _sole_term(old: Statement, new: Statement) -> Words:
    """The name in a bare `we use X`."""
    return next((statement.terms for statement in (old, new) if len(statement.terms) == 1), ())


def _same_frame(old: Statement, new: Statement) -> bool:
    """Whether the words around the same terms leave their meaning alone."""
    if not old.terms or not new.terms or _logic(old) != _logic(new):
        return False
    old_light, new_light = (
        {word.key for word in missing_from(other.keys, one.words) if word.kind is Kind.LIGHT} - lexicon.LIGHT_VERBS
        for one, other in ((old, new), (new, old))
    )
    if old_light and new_light:
        return False
    if len(old.clauses) == len(new.clauses) == 1 and len(old.terms) <= MAX_REORDERED_TERMS:
        return True
    return [word.key for word in old.terms] == [word.key for word in new.terms]


def _logic(statement: Statement) -> tuple[object, ...]:
    links = sorted(word.key for word in statement.words if word.has("conjunction", "condition"))
    is_a_kind = any(
        first.has("copula") and second.has("indefinite")
        for first, second in zip(statement.words, statement.words[1:], strict=False)
    )
    moods = [
        (clause.denies, clause.is_history, clause.has("negation") and not clause.denies) for clause in statement.clauses
    ]
    return links, is_a_kind, moods


def _is_near(old: Statement, new: Statement, similarity: float | None) -> bool:
    """Whether the pair is close enough to be worth starting the model."""
    own = [len(_own_terms(old, new)), len(_own_terms(new, old))]
    if _is_flatly_denied(old, new, sum(own)) or _is_permission(old, new) or _is_permission(new, old):
        return False
    if sum(own) <= 3 and len(old.terms) - own[0] >= max(1, sum(own) - 1):
        return True
    is_similar = similarity >= MIN_SIMILARITY if similarity is not None else len(old.terms) > 2 * own[0]
    return is_similar and max(own) <= MAX_REWORDED_TERMS


def _is_flatly_denied(old: Statement, new: Statement, unshared: int) -> bool:
    """With other words a denial can be a paraphrase, as `not loud` is of `quiet`. A retraction cannot."""
    if {clause.denies for clause in old.clauses} == {clause.denies for clause in new.clauses}:
        return False
    pairs = [Difference.between(one, other) for one in old.clauses for other in new.clauses]
    return unshared < 2 or any(pair.subjects_differ or pair.old.retracts or pair.new.retracts for pair in pairs)


def _is_permission(one: Statement, other: Statement) -> bool:
    permits = "can" in one.keys - other.keys and not any(clause.has("negation") for clause in one.clauses)
    return permits and any(clause.obliges for clause in other.clauses)


def _contrast(only_old: Words, only_new: Words) -> bool:
    """The model knows neither names nor other scripts: to it, one tool or character is much like another."""
    old, new = (
        [word for word in side if not any(_abbreviates(word, other) or _abbreviates(other, word) for other in others)]
        for side, others in ((only_old, only_new), (only_new, only_old))
    )
    if old and new and any(not word.text.isascii() and word.kind is not Kind.GRAMMAR for word in old + new):
        return True
    if any(word.key in lexicon.PLACES for word in old + new):
        return True
    if any(word.family and word.kind is Kind.NAME for word in old + new) and old and new:
        return True
    return all(any(word.is_specific and word.kind is not Kind.QUANTITY for word in side) for side in (old, new))


def _abbreviates(short: Word, long: Word) -> bool:
    """As `tf` does `terraform`, and `msgs` does `messages`."""
    letters, full = short.text.lower(), long.text.lower()
    is_clipped = letters.isalpha() and 2 <= len(letters) <= min(4, len(full) // 2) and not short.family
    return is_clipped and re.match(".*".join(letters), full) is not None
