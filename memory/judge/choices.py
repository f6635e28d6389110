"""Finds two names or words that compete for one attribute."""

from memory.judge import lexicon
from memory.judge.clauses import Words
from memory.judge.difference import Difference
from memory.judge.predicates import Clash, Room, possible_values, room_for, verb_key
from memory.judge.reading import Kind

MAX_VALUE_TERMS = 3
# A thing can be `versioned`, `stateless` and `scalable` all at once.
_ADJECTIVE_ENDINGS = ("ed", "ing", "ive", "less", "able", "ible", "ent", "ant", "ous", "ful", "al", "ic", "ly")
_NOT_ABOUT_PLACE = lexicon.ONE_VALUE_VERBS - {"host", "live", "own", "lead", "name"}


def clash_of_choices(difference: Difference) -> Clash | None:
    old = possible_values(difference.old, difference.only_old)
    new = possible_values(difference.new, difference.only_new)
    for one in old:
        for other in new:
            if one.family and one.family == other.family:
                return _rivals(difference, (one,), (other,))
    old_names, new_names = (tuple(word for word in side if word.kind is Kind.NAME) for side in (old, new))
    if old_names and new_names:
        return _names(difference, old_names, new_names) or _same_slot(difference)
    if old and new and max(len(old), len(new)) <= MAX_VALUE_TERMS:
        return _plain_words(difference, old, new) or _same_slot(difference)
    return _same_slot(difference)


def _room(difference: Difference, old: Words, new: Words) -> Room:
    return max(room_for(difference.old, old[0]), room_for(difference.new, new[0]))


def _rivals(difference: Difference, old: Words, new: Words) -> Clash | None:
    room, clause = _room(difference, old, new), difference.new
    if room is Room.ONE or clause.has("change"):
        return Clash(old, new, is_certain=True)
    if old[0].family == "platform":  # Software runs on several at once; a person's laptop seldom does.
        return Clash(old, new, is_certain=False) if clause.has("speaker", "now") else None
    is_switch = clause.announces_change and verb_key(clause) in ("use", "prefer", "go", "send", "")
    return Clash(old, new, is_certain=room is Room.USUALLY_ONE or is_switch)


def _names(difference: Difference, old: Words, new: Words) -> Clash | None:
    """Names that are not known rivals must at least look alike and stand in the same place."""
    room, clause, verb = _room(difference, old, new), difference.new, verb_key(difference.old)
    if max(len(old), len(new)) > MAX_VALUE_TERMS or (room is Room.UNKNOWN and not clause.announces_change):
        return None
    if any(word.family for word in old) and any(word.family for word in new):
        return Clash(old, new, is_certain=False) if room is Room.ONE and verb == verb_key(clause) else None
    if ("/" in old[0].text) != ("/" in new[0].text):
        return Clash(old, new, is_certain=False)
    if _moved_there(difference, new):
        # What is written in Go and "moved to Foo" has probably changed its host, not its language.
        return Clash(old, new, is_certain=verb not in _NOT_ABOUT_PLACE or verb in clause.keys)
    needed = Room.USUALLY_ONE if clause.announces_change else Room.ONE
    return Clash(old, new, is_certain=_same_place(old, new) and room >= needed)


def _plain_words(difference: Difference, old: Words, new: Words) -> Clash | None:
    """Ordinary words compete only for a slot that the sentence marks as single, as `the default shell` is."""
    room, clause = _room(difference, old, new), difference.new
    is_selected = any(word.key in lexicon.SELECTORS for word in difference.shared if word.in_subject)
    is_simple = room is Room.ONE and len(old) == len(new) == 1
    if any(word.kind is Kind.PLAIN and word.text.endswith(_ADJECTIVE_ENDINGS) for word in old + new):
        return Clash(old, new, is_certain=False) if is_selected else None
    if _moved_there(difference, new):
        return Clash(old, new, is_certain=is_simple)
    if not _same_place(old, new) or room < (Room.USUALLY_ONE if clause.announces_change else Room.ONE):
        return None
    is_own_tool = clause.has("speaker") and any(word.family for word in old + new)
    return Clash(old, new, is_certain=is_simple and (is_selected or is_own_tool))


def _same_slot(difference: Difference) -> Clash | None:
    """The same subject and verb lead to other words. That is no proof, but worth a look."""
    old, new = difference.sides
    if not (old and new and difference.shared) or max(len(old), len(new)) > 2:
        return None
    if verb_key(difference.old) != verb_key(difference.new) or old[0].relation != new[0].relation:
        return None
    if any(word.in_subject or word.follows("purpose", "condition") or word.after_object for word in old + new):
        return None
    if any(word.family for word in old) and any(word.family for word in new):
        return None
    is_setting = room_for(difference.old, old[0]) > Room.UNKNOWN and not old[0].text.endswith(_ADJECTIVE_ENDINGS)
    return Clash(old, new, is_certain=False) if is_setting or old[0].relation in ("in", "as") else None


def _moved_there(difference: Difference, new: Words) -> bool:
    return difference.new.has("change") and new[0].follows("preposition")


def _same_place(old: Words, new: Words) -> bool:
    return old[0].relation == new[0].relation or old[0].in_subject != new[0].in_subject
