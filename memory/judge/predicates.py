"""What a clause's verb says about its values: where they stand, and how many there can be at once."""

from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from memory.judge import lexicon
from memory.judge.clauses import Clause, Words
from memory.judge.reading import Kind, Word

_MEANS = ("with", "by", "using", "through", "via")
_STYLES = ("quoting", "whitespace", "naming case", "theme")


class Room(IntEnum):
    """How surely an attribute holds a single value."""

    UNKNOWN = 0
    USUALLY_ONE = 1
    ONE = 2


class Clash(NamedTuple):
    """Two values that compete for one attribute."""

    old: Words
    new: Words
    is_certain: bool


def verb_key(clause: Clause) -> str:
    """The verb that carries the meaning: `host` in `is hosted on`. Empty for a bare `is`."""
    for word in clause.words:
        if word.in_subject or (word.kind is Kind.GRAMMAR and not word.has("preposition", "definite", "indefinite")):
            continue
        is_verb = word is clause.verb or word.key in lexicon.VERBS or word.text.endswith("ed")
        return word.key if is_verb and word.kind in (Kind.PLAIN, Kind.LIGHT) else ""
    return ""


def is_event(clause: Clause) -> bool:
    """A report of what happened once, which a second report does not undo."""
    verb = clause.verb
    if verb is None or verb.kind is Kind.GRAMMAR or verb.key in ("max", "set", "pin") or verb.text.endswith("eed"):
        return False
    return verb.text.endswith(("ed", "took", "ran", "wrote"))


def takes_many(clause: Clause) -> bool:
    """As `supports`, `is tested on` and `has a` do, unless they state a bound."""
    if clause.keys & (lexicon.BOUNDS | {"default"}):
        return False
    verb = verb_key(clause)
    is_matrix = verb == "test" and any(word.key in ("on", "against") for word in clause.words)
    return is_matrix or (verb in ("have", "need") and _is_one_of_a_kind(clause)) or verb in lexicon.MANY_VALUE_VERBS


def room_for(clause: Clause, value: Word) -> Room:
    verb = verb_key(clause)
    has_subject = any(word.in_subject for word in clause.words)
    if value.in_subject:
        return Room.ONE
    if verb in lexicon.ONE_VALUE_VERBS:  # "Is written in Go" has one value; "write docs" is one order of many.
        return Room.ONE if (value.preposition and has_subject) or verb in ("name", "target") else Room.UNKNOWN
    if not verb and has_subject and clause.verb and clause.verb.has("copula"):
        if _is_one_of_a_kind(clause):
            return Room.UNKNOWN
        is_place = value.preposition is not None and value.kind is not Kind.NAME
        return Room.USUALLY_ONE if is_place or clause.verb.key == "be" else Room.ONE
    has_job = _says_what_for(clause, value) if verb in ("use", "prefer") else value.relation in _MEANS
    if has_job or verb in lexicon.USUALLY_ONE_VALUE_VERBS or value.family in ("day", "schedule"):
        return Room.USUALLY_ONE
    return Room.UNKNOWN


def possible_values(clause: Clause, words: Words) -> Words:
    """The words that stand where a value can, which is seldom in the subject and never in a circumstance."""
    words = tuple(word for word in words if word.kind in (Kind.PLAIN, Kind.NAME))
    if _names_a_holder(clause):
        return tuple(replace(w, kind=Kind.NAME) if w.text.istitle() else w for w in words if w.in_subject)
    verb = verb_key(clause)
    # "Keep secrets in Vault" places its object, whereas "use tabs in Go" only says where the rule applies.
    places_object = verb in lexicon.ONE_VALUE_VERBS | {"store"} or clause.has("change")
    return tuple(
        word
        for word in words
        if not word.in_subject
        and not word.follows("purpose", "condition")
        and (places_object or not word.after_object or word.relation in ("", "with"))
        and (word.kind is Kind.NAME or word.key not in lexicon.QUALIFIERS | {verb})
    )


def _is_one_of_a_kind(clause: Clause) -> bool:
    return any(word.has("indefinite") and not word.in_subject for word in clause.words)


def _says_what_for(clause: Clause, value: Word) -> bool:
    """`We use X` leaves room for anything; `we use X for billing` and `to lint` do not."""
    has_aim = any(word.key == "to" and word is not value.preposition for word in clause.words)
    return has_aim or clause.has("purpose", "role") or value.family in _STYLES


def _names_a_holder(clause: Clause) -> bool:
    """As in `Linear is our tracker` and `Priya owns billing`, where the value comes first."""
    if not clause.verb or not 0 < len(clause.subject) <= 2 or clause.words[0].has("definite", "speaker"):
        return False
    if clause.verb.key in ("own", "lead", "took over"):
        return True
    rest = [word for word in clause.words if not word.in_subject and not word.has("now")]
    return clause.verb.has("copula") and len(rest) > 1 and rest[1].has("definite", "speaker")
