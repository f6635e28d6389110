"""Asks the model whether two clauses are about the same attribute, by taking away what they disagree on.

The model calls almost any two different facts a contradiction, but it is good at paraphrase. With the denial
removed, or the old value replaced by the new, a correction becomes a paraphrase and a distinct fact does not.
"""

from dataclasses import replace

from memory.judge.clauses import Clause
from memory.judge.predicates import Clash
from memory.judge.rulings import SURE, Entail


def agree_but_for_denial(old: Clause, new: Clause, entail: Entail) -> bool:
    one, other = _affirmed(old), _affirmed(new)
    return all(inference.entailment >= SURE for inference in entail([(one, other), (other, one)]))


def agree_but_for_value(old: Clause, new: Clause, clash: Clash, entail: Entail) -> bool:
    value = replace(clash.old[0], text=" ".join(word.text for word in clash.new))
    words = tuple(value if word.key == value.key else word for word in old.kept if word not in clash.old[1:])
    return agree_but_for_denial(replace(old, words=words), new, entail)


def _affirmed(clause: Clause) -> str:
    words = (word for word in clause.kept if word.is_term or not word.has("negation", "ended", "now"))
    return " ".join(word.key if word.has("negation") else word.text for word in words)  # `disabled` gives `enable`.
