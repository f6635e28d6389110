"""Decides whether two statements say the same thing."""

from memory.learning.judge import lexicon
from memory.learning.judge.clauses import Clause, Words
from memory.learning.judge.difference import job_words, missing_from
from memory.learning.judge.reading import Kind, Word
from memory.learning.judge.rulings import Entail, Ruling, Verdict
from memory.learning.judge.statement import Statement
from memory.learning.judge.tokens import UNSPACED

SURE = 0.85
MIN_SIMILARITY = 0.6
MAX_REWORDED_TERMS = 3
MAX_REORDERED_TERMS = 7


def find_repeat(old: Statement, new: Statement, similarity: float | None, entail: Entail | None) -> Ruling | None:
    if _stance(old) != _stance(new) or _roles_differ(old, new):
        return None
    only_old, only_new = missing_from(new.keys, old.terms), missing_from(old.keys, new.terms)
    unshared = only_old + only_new
    if not missing_from((w.key for w in job_words(unshared, _sole_name(old, new))), unshared) and _same_frame(old, new):
        return Ruling(Verdict.DUPLICATE, "the same terms in other words")
    if entail is None or not _may_be_paraphrase(only_old, only_new, similarity):
        return None
    forward, backward = entail([(old.text, new.text), (new.text, old.text)])
    if min(forward.entailment, backward.entailment) >= SURE:
        return Ruling(Verdict.DUPLICATE, "each implies the other")
    return None


def _stance(statement: Statement) -> tuple[object, ...]:
    """What a paraphrase must keep, and what the model is apt to overlook."""
    clauses = statement.clauses
    return (
        {word.key for clause in clauses if clause.denies for word in clause.terms if word.kind is Kind.NAME},
        {clause.denies for clause in clauses},
        {clause.is_tentative for clause in clauses},
        {word.key for word in statement.words if word.kind in (Kind.QUANTITY, Kind.LABEL)},
    )


def _sole_name(old: Statement, new: Statement) -> Words:
    """The name in a bare `we use X`."""
    return next((statement.terms for statement in (old, new) if len(statement.terms) == 1), ())


def _may_be_paraphrase(only_old: Words, only_new: Words, similarity: float | None) -> bool:
    if similarity is not None and similarity < MIN_SIMILARITY:
        return False
    if max(len(only_old), len(only_new)) > MAX_REWORDED_TERMS:
        return False
    # The model knows neither names nor other languages: to it, one tool or character is much like another.
    if any(word.kind is Kind.NAME and not word.text.isupper() for word in only_old + only_new):
        return False
    if (
        only_old
        and only_new
        and any(UNSPACED.match(word.text) or not word.text.isascii() for word in only_old + only_new)
    ):
        return False
    return not (any(word.is_specific for word in only_old) and any(word.is_specific for word in only_new))


def _same_frame(old: Statement, new: Statement) -> bool:
    """Whether the words around the same terms leave their meaning alone."""
    if not old.terms or not new.terms:
        return False
    old_light, new_light = (
        {word.key for word in missing_from(other.keys, one.words) if word.kind is Kind.LIGHT} - lexicon.LIGHT_VERBS
        for one, other in ((old, new), (new, old))
    )
    if old_light and new_light:
        return False
    if _logic(old) != _logic(new):
        return False
    old_order, new_order = ([w.key for w in one.terms if w.key in old.keys & new.keys] for one in (old, new))
    is_simple = len(old.clauses) == len(new.clauses) == 1 and len(old.terms) <= MAX_REORDERED_TERMS
    return old_order == new_order or is_simple


def _logic(statement: Statement) -> list[str]:
    keys = [word.key for word in statement.words if word.has("conjunction", "condition")]
    return [*sorted(keys), *("past" for clause in statement.clauses if clause.is_history)]


def _roles_differ(old: Statement, new: Statement) -> bool:
    """The same terms can say the opposite: `A calls B`, `from B to A`, `B rather than A`."""
    if old.rejected & new.affirmed or new.rejected & old.affirmed:
        return True
    if any(_directions_differ(one, other) for one in old.placed for other in new.placed if one.key == other.key):
        return [word.key for word in old.words] != [word.key for word in new.words]
    return _is_permutation(old, new) or any(_is_mirrored(one, other) for one in old.clauses for other in new.clauses)


def _directions_differ(one: Word, other: Word) -> bool:
    if one.follows("source") and other.follows("target") or one.follows("target") and other.follows("source"):
        return True
    return one.kind is Kind.NAME and one.follows("condition") != other.follows("condition")


def _is_permutation(old: Statement, new: Statement) -> bool:
    """Two terms have traded places, and nothing else has moved."""
    if len(old.terms) != len(new.terms):
        return False
    moved = [(one, other) for one, other in zip(old.terms, new.terms, strict=True) if one.key != other.key]
    if len(moved) != 2 or moved[0][0].key != moved[1][1].key or moved[0][1].key != moved[1][0].key:
        return False
    old_frame, new_frame = ([w.key for w in s.words if w.has("preposition", "condition", "copula")] for s in (old, new))
    return old_frame == new_frame and (old_frame != ["is"] or len(old.terms) > 2)


def _is_mirrored(old: Clause, new: Clause) -> bool:
    if not (old.verb and new.verb and old.subject and new.subject) or old.verb.key != new.verb.key:
        return False
    if old.verb.has("copula") and not (old.has("preposition") and new.has("preposition")):
        return False
    old_subject, new_subject = ({word.key for word in clause.subject} for clause in (old, new))
    return bool((old_subject - new_subject) & new.keys and (new_subject - old_subject) & old.keys)
