"""Finds the two values that compete for one attribute, and says how surely there is room for only one."""

from enum import IntEnum
from typing import NamedTuple

from memory.learning.judge import lexicon
from memory.learning.judge.clauses import Clause, Words
from memory.learning.judge.difference import Difference
from memory.learning.judge.quantities import BARE
from memory.learning.judge.reading import Kind, Word

_ADJECTIVE_ENDINGS = ("ed", "ing", "ive", "less", "able", "ible", "ent", "ant", "ous", "ful", "al", "ic", "ly")
MAX_VALUE_TERMS = 3


class Room(IntEnum):
    """How many values an attribute holds at once."""

    MANY = 0
    UNKNOWN = 1
    USUALLY_ONE = 2
    ONE = 3


class Clash(NamedTuple):
    old: Words
    new: Words
    is_certain: bool


def find_clash(difference: Difference) -> Clash | None:
    old, new = difference.old, difference.new
    if new.has("also") or (_takes_many(new) and not new.has("change")):
        return None
    if _takes_many(old) and not (new.has("change") and any(w.kind is Kind.QUANTITY for w in difference.only_new)):
        return None
    return _amounts(difference) or _choices(difference)


def _amounts(difference: Difference) -> Clash | None:
    old, new = ([w for w in side if w.kind is Kind.QUANTITY] for side in (difference.only_old, difference.only_new))
    pairs = [(one, other) for one in old for other in new if _comparable(one, other)]
    if not pairs:
        return None
    if len(old) > 1 or len(new) > 1:  # "5s on a 429" and "60s on a 503": one number may be the other's condition.
        return Clash(tuple(old), tuple(new), is_certain=False)
    one, other = pairs[0]
    relations = {word.preposition.key for word in (one, other) if word.preposition and word.follows("condition")}
    is_condition = len(relations) > 1 or (bool(relations) and one.after_object and _has_other_amount(difference))
    return Clash((one,), (other,), is_certain=not is_condition and not _is_event(difference.old))


def _comparable(one: Word, other: Word) -> bool:
    families = {one.family, other.family}
    if families == {BARE, "clock"}:
        return all(word.preposition and word.preposition.key in ("at", "to") for word in (one, other))
    return len(families) == 1


def _has_other_amount(difference: Difference) -> bool:
    return any(word.kind is Kind.QUANTITY for word in difference.shared)


def _is_event(clause: Clause) -> bool:
    """A report of what happened once, which a second report does not undo."""
    verb = clause.verb
    return verb is not None and verb.kind is not Kind.GRAMMAR and verb.text.endswith(("ed", "took", "ran", "wrote"))


def _choices(difference: Difference) -> Clash | None:
    old_clause, new_clause = difference.old, difference.new
    old, new = _candidates(old_clause, difference.only_old), _candidates(new_clause, difference.only_new)
    rivals = [(one, other) for one in old for other in new if one.family and one.family == other.family]
    if rivals:
        old, new = rivals[0][:1], rivals[0][1:]
    elif any(word.kind is Kind.NAME for word in old) and any(word.kind is Kind.NAME for word in new):
        old, new = (tuple(word for word in side if word.kind is Kind.NAME) for side in (old, new))
    if not old or not new or max(len(old), len(new)) > MAX_VALUE_TERMS:
        return None
    room = max(_room(old_clause, old[0]), _room(new_clause, new[0]))
    changed = new_clause.announces_change
    if rivals:
        if old[0].family == "platform" and room < Room.ONE and not changed:
            return Clash(old, new, is_certain=False) if old_clause.has("speaker") else None
        return Clash(old, new, is_certain=room >= Room.USUALLY_ONE or changed)
    if any(word.family for word in old) and any(word.family for word in new):
        return Clash(old, new, is_certain=False) if room is Room.ONE or new_clause.has("change") else None
    return _unknown_choices(difference, old, new, room)


def _unknown_choices(difference: Difference, old: Words, new: Words, room: Room) -> Clash | None:
    """Values that the lexicon does not know must at least look alike and stand in the same place."""
    clause = difference.new
    moved_there = clause.has("change") and new[0].follows("target", "preposition")
    same_place = _preposition(old[0]) == _preposition(new[0]) or old[0].in_subject != new[0].in_subject
    if all(word.kind is Kind.NAME for word in old + new):
        alike = ("/" in old[0].text) == ("/" in new[0].text)
        needed = Room.USUALLY_ONE if clause.announces_change else Room.ONE
        if room is Room.UNKNOWN and not clause.announces_change:
            return None
        return Clash(old, new, is_certain=alike and (moved_there or (same_place and room >= needed)))
    is_selected = any(word.key in lexicon.SELECTORS for word in difference.shared)
    if any(word.kind is Kind.PLAIN and word.text.endswith(_ADJECTIVE_ENDINGS) for word in old + new):
        return Clash(old, new, is_certain=False) if is_selected else None
    if moved_there:
        return Clash(old, new, is_certain=room is Room.ONE and len(old) == len(new) == 1)
    if same_place and (room is Room.ONE or (clause.announces_change and room is Room.USUALLY_ONE)):
        is_plain_swap = len(old) == len(new) == 1 and room is Room.ONE
        return Clash(old, new, is_certain=is_plain_swap and (is_selected or any(w.family for w in old + new)))
    return None


def _preposition(word: Word) -> str:
    return word.preposition.key if word.preposition else ""


def _candidates(clause: Clause, words: Words) -> Words:
    """The words that stand where a value can, which is not in the subject or a circumstance."""
    words = tuple(word for word in words if word.kind in (Kind.PLAIN, Kind.NAME))
    if _names_a_holder(clause) and (holder := tuple(word for word in words if word.in_subject)):
        return holder
    places_object = _verb_key(clause) in lexicon.ONE_VALUE_VERBS | {"store"} or clause.has("change")
    return tuple(
        word
        for word in words
        if not word.in_subject
        and not word.follows("purpose", "condition")
        and not (word.preposition and word.after_object and not places_object and word.preposition.key != "with")
        and not (word.kind is Kind.PLAIN and (word.key == _verb_key(clause) or word.key in lexicon.QUALIFIERS))
    )


def _names_a_holder(clause: Clause) -> bool:
    """As in `Linear is our tracker` and `Priya owns billing`, where the value comes first."""
    if not clause.verb or not 0 < len(clause.subject) <= 2 or clause.words[0].has("definite", "speaker"):
        return False
    if clause.verb.key in ("own", "lead", "took over"):
        return True
    rest = [word for word in clause.words if not word.in_subject and not word.has("now")]
    return clause.verb.has("copula") and len(rest) > 1 and rest[1].has("definite", "speaker")


def _verb_key(clause: Clause) -> str:
    """The verb that carries the meaning: `host` in `is hosted on`. Empty for a bare `is`."""
    for word in clause.words:
        if word.in_subject or (word.kind is Kind.GRAMMAR and not word.has("preposition", "definite", "indefinite")):
            continue
        is_verb = word is clause.verb or word.key in lexicon.VERBS or word.text.endswith("ed")
        return word.key if is_verb and word.kind in (Kind.PLAIN, Kind.LIGHT) else ""
    return ""


def _takes_many(clause: Clause) -> bool:
    if any(word.key in ("max", "min", "default", "only") for word in clause.terms):
        return False
    verb = _verb_key(clause)
    is_matrix = verb == "test" and any(word.key in ("on", "against") for word in clause.words)
    return is_matrix or verb in lexicon.MANY_VALUE_VERBS


def _room(clause: Clause, value: Word) -> Room:
    verb = _verb_key(clause)
    if value.in_subject or verb in lexicon.ONE_VALUE_VERBS:
        return Room.ONE
    if not verb and clause.verb and clause.verb.has("copula"):
        if any(word.has("indefinite") and not word.in_subject for word in clause.words):
            return Room.UNKNOWN
        is_place = value.preposition is not None and value.kind is not Kind.NAME
        return Room.USUALLY_ONE if is_place or clause.verb.key == "be" else Room.ONE
    has_role = any(
        word.has("purpose", "role") or word.key == "to" and word is not value.preposition for word in clause.words
    )
    is_means = verb != "use" and _preposition(value) in ("with", "by", "using", "through", "via")
    says_what_for = verb == "use" and (has_role or value.family in ("quoting", "whitespace", "naming case"))
    if verb in lexicon.USUALLY_ONE_VALUE_VERBS or says_what_for or is_means or value.family in ("day", "schedule"):
        return Room.USUALLY_ONE
    return Room.UNKNOWN
