"""The order in which the rules are tried."""

from memory.judge.corrections import find_correction
from memory.judge.doubts import find_doubt
from memory.judge.repeats import find_repeat
from memory.judge.rulings import Entail, Ruling, Verdict
from memory.judge.statement import Statement, read_statement
from memory.judge.tokens import tidy

# A longer text holds many facts, so no one clause can retire it, and the model would see only its start.
MAX_CHARS = 800
MAX_CLAUSES = 8


def judge(*, old: str, new: str, similarity: float | None, entail: Entail | None) -> Ruling:
    """How `new` bears on `old`. Calls `entail` only when the rules leave it open, and lets its errors through."""
    if tidy(old).rstrip(".").split() == tidy(new).rstrip(".").split():
        return Ruling(Verdict.DUPLICATE, "the same text")
    if max(len(old), len(new)) > MAX_CHARS:
        return Ruling(Verdict.DISTINCT, "too long to compare")
    before, after = read_statement(old), read_statement(new)
    if max(len(before.clauses), len(after.clauses)) > MAX_CLAUSES:
        return Ruling(Verdict.DISTINCT, "too long to compare")
    if _are_other_topics(before, after):
        return Ruling(Verdict.DISTINCT, "passages on other topics")
    return (
        find_repeat(before, after, similarity, entail)
        or find_correction(before, after, entail)
        or find_doubt(before, after, similarity, entail)
        or Ruling(Verdict.DISTINCT, "both can be true")
    )


def _are_other_topics(old: Statement, new: Statement) -> bool:
    """A heading covers its whole passage. Among the clauses of any two passages, some pair clashes by chance."""
    if max(len(old.clauses), len(new.clauses)) < 2 or not (old.label and new.label) or old.label == new.label:
        return False
    said = [{word.key for word in each.terms} - each.label for each in (old, new)]
    return 2 * len(said[0] & said[1]) < min(map(len, said))


def is_retraction(text: str) -> bool:
    """Whether the text only says that something has stopped being so, and names nothing in its place."""
    clauses = read_statement(text).clauses if len(text) <= MAX_CHARS else ()
    return bool(clauses) and all(clause.retracts and not clause.is_tentative for clause in clauses)
