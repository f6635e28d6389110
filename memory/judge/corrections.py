"""Decides whether a new statement makes an old one false, clause by clause. All of the old one must fall."""

from itertools import pairwise

from memory.judge import lexicon
from memory.judge.clauses import Clause
from memory.judge.denials import judge_denial
from memory.judge.difference import Difference, missing_from
from memory.judge.exchanges import judge_exchange
from memory.judge.reading import Kind
from memory.judge.rulings import Entail, Ruling, Verdict
from memory.judge.statement import Statement
from memory.judge.values import judge_values


def find_correction(old: Statement, new: Statement, entail: Entail | None) -> Ruling | None:
    rulings = [_strongest_against(clause, new, entail) for clause in old.clauses]
    ruling = _strongest(rulings)
    if ruling is None or ruling.verdict is Verdict.CONFLICT:
        return ruling
    if _is_set_elsewhere(old, new):
        return Ruling(Verdict.CONFLICT, "corrects it, perhaps elsewhere")
    for clause, own in zip(old.clauses, rulings, strict=True):
        has_fallen = own is not None and own.verdict is Verdict.SUPERSEDES
        if _lists_more(clause, new) if has_fallen else missing_from(new.keys, clause.terms):
            return Ruling(Verdict.CONFLICT, "corrects only a part")
    return ruling


def _strongest(rulings: list[Ruling | None]) -> Ruling | None:
    return max(filter(None, rulings), key=lambda ruling: ruling.verdict is Verdict.SUPERSEDES, default=None)


def _strongest_against(clause: Clause, new: Statement, entail: Entail | None) -> Ruling | None:
    if any(clause.keys == other.keys and clause.denies == other.denies for other in new.clauses):
        return None  # Said again.
    return _strongest([_judge_clauses(clause, other, entail) for other in new.clauses])


def _judge_clauses(old: Clause, new: Clause, entail: Entail | None) -> Ruling | None:
    difference = Difference.between(old, new)
    if old.is_tentative or new.is_tentative or old.is_history or new.is_history or difference.headings_differ:
        return None
    if old.denies != new.denies:
        return judge_denial(difference, entail)
    if old.denies or old.has("negation") != new.has("negation"):
        return None
    given_up = missing_from(new.keys, (word for word in new.rejected if word.is_term))
    if any(word.key in old.keys for word in given_up):
        return judge_exchange(difference, given_up)
    return judge_values(difference, entail)


def _is_set_elsewhere(old: Statement, new: Statement) -> bool:
    """One clause can limit another: `Dropped Redis. The worker has no use for it` leaves the API's Redis alone."""
    return len(new.clauses) > 1 and any(
        word.kind is Kind.LABEL or word.key in lexicon.QUALIFIERS or (word.in_subject and not word.text.isupper())
        for clause in new.clauses
        for word in missing_from(old.keys, clause.terms)
    )


def _lists_more(clause: Clause, new: Statement) -> bool:
    """`We use Redis and Kafka` still holds a true fact once Redis has gone."""
    is_list = any(
        word.has("conjunction", "comma") and not after.has("negation") for word, after in pairwise(clause.words)
    )
    unmentioned = missing_from(new.keys | new.rejected, clause.terms)
    names_old_value = bool(new.rejected) or any(other.denies for other in new.clauses)
    return is_list and len(unmentioned) > (0 if names_old_value else 1)
