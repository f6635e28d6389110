"""Judges how much a word looks like a password, as opposed to the technical terms that developers write near one."""

import re
from enum import IntEnum

from memory.redaction.shapes import PIECE, is_placeholder, is_technical_term, looks_generated


class Likeness(IntEnum):
    NONE = 0
    SOME = 1  # `hunter22`, but also `firefox128`: the words around it must say that it is a password.
    STRONG = 2  # `Zt4mWq8rKd`: it is enough that a password is mentioned nearby.


_NOTATION = re.compile(
    r"""[-./~@#:$%].* | [^A-Za-z]+                      # a flag, path, handle, variable, number or date
    | [\w.+-]+@[\w-]+(?:\.[\w-]+)+(?::\S*)?             # an address
    | .*\d\.[\dx].* | \d{1,4}[+-]?[a-z/-]+              # a version, or a quantity
    | \d{4}-\d\d-\d\d.* | [A-Z][A-Z0-9]*(?:[-_][A-Z0-9]+)+   # a time, ticket, standard or constant
    | [a-z0-9]+(?:[-_.:/]+[a-z0-9]+)+/?                 # an identifier
    | [\w./-]+\.[a-z]{1,5}(?::\d+)? | [\w.-]+(?:/[\w.-]+){2,}/? | \w+(?:\.\w+){2,} | .*(?:://|::|->).* | [\w.-]+=.+""",
    re.VERBOSE,
)
_PASSPHRASE = re.compile(r"(?:[a-z]{4,}-){2,}\d{2,4}")  # As password managers make them.
_SYMBOL = re.compile(r"[!#$%^&*@?+~]")
_NUMBERED = re.compile(r"[a-z/-]+[@#]\d+|[0-9a-f]+|[0-9a-z]{12,}")  # A package, an issue, a commit or an id.
_LEET_OR_NUMBERED = re.compile(r"\d\d|\d[a-z]|[a-z]{4}\d$")
MIN_LENGTH, MAX_LENGTH = 6, 200


def likeness_of(word: str) -> Likeness:
    if not MIN_LENGTH <= len(word) <= MAX_LENGTH or is_placeholder(word) or is_technical_term(word):
        return Likeness.NONE
    if _PASSPHRASE.fullmatch(word):
        return Likeness.SOME
    if _NOTATION.fullmatch(word):
        return Likeness.SOME if looks_generated(word) and word.replace("-", "").isalnum() else Likeness.NONE
    pieces = PIECE.findall(word)
    is_scrambled = len(pieces) >= 5 and sum(map(len, pieces)) <= 2.5 * len(pieces)
    has_digit_and_symbol = any(map(str.isdigit, word)) and bool(_SYMBOL.search(word))
    if is_scrambled or has_digit_and_symbol:
        return Likeness.SOME if _NUMBERED.fullmatch(word) else Likeness.STRONG
    has_marks = _LEET_OR_NUMBERED.search(word) or _SYMBOL.search(word.rstrip("!?"))
    return Likeness.SOME if has_marks or looks_generated(word) else Likeness.NONE
