"""Reads from a text the words and the exact details that the guards compare."""

import re
from dataclasses import dataclass
from typing import Self

from Stemmer import Stemmer

from memory.core.normal_forms import normalised
from memory.core.patterns import lazy_pattern

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = lazy_pattern(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_FILLERS = frozenset({"a", "an", "the", "our", "is", "are", "be", "do", "does"})
_NEGATION = lazy_pattern(
    r"\b(?:not?|never|none|nobody|nothing|without|cannot|dont|avoid|nicht|nie|kein\w*|nunca|sin|pas|jamais|não|не|нет)\b"
    r"|n't\b|[不没无未禁]|ない|ません|않|안 ",
    re.IGNORECASE,
)
_NUMBER_WORDS = {
    word: str(value)
    for value, word in enumerate(
        ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
    )
}
_NUMBER_WORD = lazy_pattern(rf"\b(?:{'|'.join(_NUMBER_WORDS)})\b", re.IGNORECASE)
_NUMBER = lazy_pattern(r"(?:(?<![\w.-])-)?\d+(?:[.:]\d+)*")
_WHOLE_HOUR = lazy_pattern(r"^0?(\d+):00$")
_THOUSANDS = lazy_pattern(r"(?<=\d),(?=\d{3}\b)")
_UNIT = lazy_pattern(
    r"""(?<=\d)[ -]?(?: (?P<exact>[kKmMgGtT]i?[bB]|[KMGT]i|%)
        | (?i: (?P<ms>ms|millis\w*) | (?P<s>s|secs?|seconds?) | (?P<min>m|mins?|minutes?) | (?P<h>h|hrs?|hours?)
        | (?P<d>d|days?) | (?P<w>weeks?) | (?P<mo>months?) | (?P<y>years?) | (?P<am>am) | (?P<pm>pm) ))(?![a-zA-Z])
        | (?P<money>[$€£¥])(?=\d)""",
    re.VERBOSE,
)
_OPERATOR = lazy_pattern(r"[=!<>~]=+|&&|\|\|?|\?\?|\+\+|(?<![-=])[<>]+|(?<!\S)[\^~+*/=](?!\S)|(?<=[A-Z])#")
_TOKEN = lazy_pattern(r"[-\w./@]+", re.ASCII)
_LOOKS_LIKE_CODE = lazy_pattern(r"^--?[a-zA-Z]|[a-zA-Z]_|_[a-zA-Z]|[a-zA-Z]{2}\.[a-zA-Z]|^/\w|\w/.*/|^[a-z]+[A-Z][a-z]")
_PART = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CODE_SPAN = lazy_pattern(r"`([^`]+)`")


@dataclass(frozen=True)
class Wording:
    text: str
    words: tuple[str, ...]  # In order, without articles and the like.
    stems: tuple[str, ...]
    numbers: frozenset[str]
    spelled_numbers: frozenset[str]
    units: frozenset[str]
    operators: frozenset[str]
    identifiers: frozenset[str]
    is_negative: bool

    @classmethod
    def of(cls, text: str) -> Self:
        text = _THOUSANDS.sub("", normalised("NFKC", text).replace("’", "'"))
        in_digits = _NUMBER_WORD.sub(lambda word: _NUMBER_WORDS.get(word[0].lower(), word[0]), text)
        words = [_uncapitalised(word) for word in _WORD.findall(text) if word.lower() not in _FILLERS]
        numbers = _numbers(text)
        return cls(
            text=text,
            words=tuple(words),
            stems=_stems(words),
            numbers=numbers,
            spelled_numbers=_numbers(in_digits) - numbers,
            units=frozenset(
                unit["exact"] or unit["money"] or str(unit.lastgroup) for unit in _UNIT.finditer(in_digits)
            ),
            operators=frozenset(_OPERATOR.findall(text.replace("`", " "))),
            identifiers=_identifiers(text),
            is_negative=bool(_NEGATION.search(text)),
        )

    def overlap(self, other: Self) -> float:
        """Return the share of all their words that both have."""
        mine, theirs = set(self.stems), set(other.stems)
        return len(mine & theirs) / max(len(mine | theirs), 1)

    def containment(self, other: Self) -> float:
        """Return the share of the shorter one's words that both have."""
        mine, theirs = set(self.stems), set(other.stems)
        return len(mine & theirs) / max(min(len(mine), len(theirs)), 1)

    def names(self, identifier: str) -> bool:
        """Tell whether the text has an identifier, by itself or as a whole part of a longer one."""
        return bool(re.search(rf"(?<![A-Za-z0-9_]){re.escape(identifier)}(?![A-Za-z0-9_])", self.text))

    def mentions(self, identifier: str) -> bool:
        """Tell whether the text has at least half of an identifier's words, as "Node integration" has."""
        parts = _stems(_PART.findall(identifier))
        return 2 * sum(part in self.stems for part in parts) >= len(parts) or self.names(identifier)


def _uncapitalised(word: str) -> str:
    """Ignore a first capital. Any other may tell two names apart."""
    return word.lower() if word.istitle() else word


def _stems(words: list[str]) -> tuple[str, ...]:
    # A stemmer may not be shared between threads, and its cache would keep the words of purged memories.
    return tuple(Stemmer("english", 0).stemWords([word.casefold() for word in words]))


def _numbers(text: str) -> frozenset[str]:
    """Return the numbers, with an hour such as 07:00 as 7."""
    return frozenset(_WHOLE_HOUR.sub(r"\1", number) for number in _NUMBER.findall(text))


def _identifiers(text: str) -> frozenset[str]:
    quoted = [token for span in _CODE_SPAN.findall(text) for token in _TOKEN.findall(span)]
    bare = [token for token in _TOKEN.findall(text) if _LOOKS_LIKE_CODE.search(token)]
    return frozenset(token.strip("./@") for token in (*quoted, *bare)) - {""}
