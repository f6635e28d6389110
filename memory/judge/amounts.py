"""Finds two numbers that compete for one attribute."""

from http import HTTPStatus

from memory.judge import lexicon
from memory.judge.clauses import Clause
from memory.judge.difference import Difference
from memory.judge.predicates import Clash, is_event
from memory.judge.quantities import BARE
from memory.judge.reading import Kind, Word

_REPLYING = {lexicon.key_of(verb) for verb in ("return", "retry", "respond")}
_PERIODIC = {"every", "each", lexicon.key_of("interval")}
_PORT_CUES = {lexicon.key_of(word) for word in ("port", "listen")}
_LAST_SYSTEM_PORT = 1023
_STATUS_CODES = {str(status.value) for status in HTTPStatus}


def clash_of_amounts(difference: Difference) -> Clash | None:
    old, new = (tuple(word for word in side if word.kind is Kind.QUANTITY) for side in difference.sides)
    if not any(_comparable(one, other) for one in old for other in new):
        return None
    if len(old) > 1 or len(new) > 1:  # "5s on a 429" and "60s on a 503": one number may be the other's condition.
        return Clash(old, new, is_certain=False)
    old_days, new_days = (tuple(word for word in side if word.family == "day") for side in difference.sides)
    if old_days and new_days:
        return Clash(old + old_days, new + new_days, is_certain=difference.new.has("change", "now"))
    return Clash(old, new, is_certain=_measure_one_thing(difference, old[0], new[0]))


def _comparable(one: Word, other: Word) -> bool:
    if {one.family, other.family} == {BARE, "clock"}:
        return {one.relation, other.relation} <= {"at", "to"}
    return one.family == other.family


def _measure_one_thing(difference: Difference, old: Word, new: Word) -> bool:
    if is_event(difference.old) or (_is_status_code(difference.old, old) and _is_status_code(difference.new, new)):
        return False
    if _are_ports_of_two_protocols(difference, old, new) and not difference.new.announces_change:
        return False
    if old.follows("condition") and old.after_object and any(w.kind is Kind.QUANTITY for w in difference.shared):
        return False
    return difference.new.has("change") or _sense(difference.old, old) == _sense(difference.new, new)


def _are_ports_of_two_protocols(difference: Difference, old: Word, new: Word) -> bool:
    """A system port names its protocol, and one ending in 443 means TLS. A server often has several of those."""
    if not (_PORT_CUES & difference.old.keys and old.text.isdecimal() and new.text.isdecimal()):
        return False
    are_system_ports = max(int(old.text), int(new.text)) <= _LAST_SYSTEM_PORT
    return are_system_ports or old.text.endswith("443") != new.text.endswith("443")


def _is_status_code(clause: Clause, word: Word) -> bool:
    return bool(_REPLYING & clause.keys) and word is clause.terms[-1] and word.text in _STATUS_CODES


def _sense(clause: Clause, amount: Word) -> str:
    """Tells `every 5 minutes` from `for 5 minutes`, and `from 9:00` from `until 9:00`."""
    if amount.family == "time":
        return "period" if any(word.key in _PERIODIC for word in clause.words) else "span"
    return amount.relation if amount.relation in ("from", "until", "before") else ""
