"""The last resort, for corrections worded too freely for the rules. It can flag a pair, and never retires a fact."""

from memory.judge import lexicon
from memory.judge.difference import Difference, missing_from
from memory.judge.predicates import takes_many
from memory.judge.reading import Kind
from memory.judge.rulings import SURE, Entail, Ruling, Verdict
from memory.judge.statement import Statement
from memory.judge.tokens import UNSPACED

MIN_SIMILARITY = 0.75
MIN_SIMILARITY_WITH_CUE = 0.6


def find_doubt(old: Statement, new: Statement, similarity: float | None, entail: Entail | None) -> Ruling | None:
    if entail is None or similarity is None or any(clause.is_tentative for clause in old.clauses + new.clauses):
        return None
    if UNSPACED.search(old.text + new.text):  # The model reads English.
        return None
    has_cue = any(clause.announces_change for clause in new.clauses)
    if similarity < (MIN_SIMILARITY_WITH_CUE if has_cue else MIN_SIMILARITY):
        return None
    only_old, only_new = missing_from(new.keys, old.placed), missing_from(old.keys, new.placed)
    if any(word.kind is Kind.LABEL or word.key in lexicon.PLACES for word in only_old + only_new):
        return None
    if not any(_may_clash(Difference.between(one, other)) for one in old.clauses for other in new.clauses):
        return None
    forward, backward = entail([(old.text, new.text), (new.text, old.text)])
    # The model calls any two different facts a contradiction, which is why the subjects were compared first.
    if (max if has_cue else min)(forward.contradiction, backward.contradiction) >= SURE:
        return Ruling(Verdict.CONFLICT, "seems to contradict it")
    return None


def _may_clash(difference: Difference) -> bool:
    old, new = difference.old, difference.new
    if not difference.shared or new.has("also") or (old.denies and new.denies):
        return False
    if not new.denies and (takes_many(old) or takes_many(new)):
        return False
    if not new.announces_change and (new.obliges or _measures_differ(difference)):
        return False
    if old.heading or new.heading or difference.speakers_differ or difference.circumstances_differ:
        return False
    sides = difference.sides
    if any(
        word.key in lexicon.QUALIFIERS - lexicon.BOUNDS or word.family == "platform" for word in difference.only_new
    ):
        return False
    return not all(any(word.in_subject for word in side) for side in sides) or difference.only_heads_differ


def _measures_differ(difference: Difference) -> bool:
    old, new = ({word.family for word in side if word.kind is Kind.QUANTITY} for side in difference.sides)
    return bool(old and new) and old.isdisjoint(new)
