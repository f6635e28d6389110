"""The order in which the rules are tried, and the checks that apply to whole statements."""

from memory.learning.judge import lexicon
from memory.learning.judge.clauses import Clause
from memory.learning.judge.corrections import find_correction
from memory.learning.judge.difference import missing_from
from memory.learning.judge.reading import Kind
from memory.learning.judge.repeats import find_repeat
from memory.learning.judge.rulings import Entail, Ruling, Verdict
from memory.learning.judge.statement import Statement, read_statement
from memory.learning.judge.tokens import tidy

# A longer text holds many facts, so no one clause can retire it, and the model would see only its start.
MAX_CHARS = 800


def judge(*, old: str, new: str, similarity: float | None, entail: Entail | None) -> Ruling:
    """How `new` bears on `old`. Calls `entail` only when the rules leave it open, and lets its errors through."""
    if tidy(old).rstrip(".").split() == tidy(new).rstrip(".").split():
        return Ruling(Verdict.DUPLICATE, "the same text")
    if max(len(old), len(new)) > MAX_CHARS:
        return Ruling(Verdict.DISTINCT, "too long to compare")
    before, after = read_statement(old), read_statement(new)
    return (
        find_repeat(before, after, similarity, entail)
        or _correction(before, after, entail)
        or Ruling(Verdict.DISTINCT, "both can be true")
    )


def is_retraction(text: str) -> bool:
    """Whether the text only says that something has stopped being so, and names nothing in its place."""
    clauses = read_statement(text).clauses if len(text) <= MAX_CHARS else ()
    return bool(clauses) and all(clause.retracts and not clause.is_tentative for clause in clauses)


def _correction(old: Statement, new: Statement, entail: Entail | None) -> Ruling | None:
    doubt = None
    fallen = []
    for clause in old.clauses:
        if any(clause.keys == other.keys and clause.denies == other.denies for other in new.clauses):
            continue
        for other in new.clauses:
            ruling = find_correction(clause, other, entail)
            if ruling and ruling.verdict is Verdict.SUPERSEDES and not _is_set_elsewhere(old, new):
                fallen.append((clause, ruling))
                break
            if ruling:
                doubt = Ruling(Verdict.CONFLICT, ruling.reason)
    if not fallen:
        return doubt
    standing = [clause for clause in old.clauses if not any(clause is gone for gone, _ in fallen)]
    if any(missing_from(new.keys, clause.terms) for clause in standing) or any(_lists_more(c, new) for c, _ in fallen):
        return Ruling(Verdict.CONFLICT, "corrects only a part")
    return fallen[0][1]


def _is_set_elsewhere(old: Statement, new: Statement) -> bool:
    """One clause can limit another: `Dropped Redis. The worker has no use for it` leaves the API's Redis alone."""
    if len(new.clauses) == 1:
        return False
    return any(
        word.kind is Kind.LABEL or word.key in lexicon.QUALIFIERS or (word.in_subject and not word.text.isupper())
        for clause in new.clauses
        for word in missing_from(old.keys, clause.terms)
    )


def _lists_more(clause: Clause, new: Statement) -> bool:
    """`We use Redis and Kafka` still holds a true fact once Redis has gone."""
    pairs = zip(clause.words, clause.words[1:], strict=False)
    is_list = any(word.has("conjunction", "comma") and not following.has("negation") for word, following in pairs)
    return is_list and len(missing_from(new.keys, clause.terms)) > (0 if new.rejected or new.clauses[0].denies else 1)
