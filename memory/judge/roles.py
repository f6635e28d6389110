"""The same terms can say different things: `A calls B`, `from B to A`, `B rather than A`."""

from memory.judge.clauses import Clause
from memory.judge.reading import Kind, Word
from memory.judge.statement import Statement


def roles_differ(old: Statement, new: Statement) -> bool:
    if [word.key for word in old.words] == [word.key for word in new.words]:
        return False
    if old.rejected & new.affirmed or new.rejected & old.affirmed:
        return True
    if any(_directions_differ(one, other) for one in old.placed for other in new.placed if one.key == other.key):
        return True
    pairs = [(one, other) for one in old.clauses for other in new.clauses]
    return _is_permutation(old, new) or any(_is_mirrored(*pair) or _only_one_is_inside(*pair) for pair in pairs)


def _directions_differ(one: Word, other: Word) -> bool:
    if (one.follows("source") and other.follows("target")) or (one.follows("target") and other.follows("source")):
        return True
    return one.kind is Kind.NAME and one.follows("condition") != other.follows("condition")


def _is_permutation(old: Statement, new: Statement) -> bool:
    """Two terms have traded places across other words, and nothing else has moved."""
    if len(old.terms) != len(new.terms):
        return False
    moved = [(one, other) for one, other in zip(old.terms, new.terms, strict=True) if one.key != other.key]
    if len(moved) != 2 or (moved[0][0].key, moved[1][0].key) != (moved[1][1].key, moved[0][1].key):
        return False
    first, second = (next(index for index, word in enumerate(old.words) if word is one) for one, _ in moved)
    old_frame, new_frame = ([w.key for w in s.words if w.has("preposition", "condition", "copula")] for s in (old, new))
    is_equation = old_frame == ["is"] and len(old.terms) == 2
    return old_frame == new_frame and not is_equation and (second - first > 1 or moved[0][0].kind is not Kind.PLAIN)


def _is_mirrored(old: Clause, new: Clause) -> bool:
    """Subject and object have changed sides around one verb."""
    if not (old.verb and new.verb and old.subject and new.subject) or old.verb.key != new.verb.key:
        return False
    relates = all(any(word.has("preposition") and not word.in_subject for word in c.words) for c in (old, new))
    if old.verb.has("copula", "auxiliary") and not relates:  # A bare "is" reads the same both ways.
        return False
    old_subject, new_subject = ({word.key for word in clause.subject} for clause in (old, new))
    return bool((old_subject - new_subject) & new.keys and (new_subject - old_subject) & old.keys)


def _only_one_is_inside(old: Clause, new: Clause) -> bool:
    """`Runs in Docker` against `runs Docker`."""
    old_keys, new_keys = ([w.key for w in c.words if not w.has("definite", "indefinite")] for c in (old, new))
    return old_keys != new_keys and [k for k in old_keys if k != "in"] == [k for k in new_keys if k != "in"]
