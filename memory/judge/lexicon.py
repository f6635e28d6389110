"""The word lists in `words/`, as look-up tables."""

import tomllib
from importlib.resources import files
from typing import Any

from Stemmer import Stemmer

Phrase = tuple[str, ...]
LONGEST_PHRASE = 4
_UNSTEMMED = {"production", "staging", "locale", "international", "general", "authorization"}


def stem(word: str) -> str:
    if (singular := word.removesuffix("s")).endswith(("er", "or")) or singular in _UNSTEMMED:
        return singular  # A manager is not managing, nor production a product.
    # A stemmer may not be shared between threads, and a cache would keep words of purged memories.
    return str(Stemmer("english", 0).stemWord(word))


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("memory.judge").joinpath("words", f"{name}.toml").read_text(encoding="utf-8"))


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",")]


def _stems(entry: str) -> Phrase:
    return tuple(stem(word) for word in entry.lower().split())


def key_of(entry: str) -> str:
    """What a word or phrase is compared by."""
    return SYNONYMS.get(_stems(entry), " ".join(_stems(entry)))


def _keys(name: str) -> frozenset[str]:
    return frozenset(key_of(entry) for entry in _entries(_MEANING[name]))


def _grammar() -> dict[Phrase, frozenset[str]]:
    tags: dict[Phrase, frozenset[str]] = {}
    for tag, text in _read("grammar").items():
        for phrase in (tuple(entry.split()) for entry in _entries(text)):
            tags[phrase] = tags.get(phrase, frozenset()) | {tag}
    return tags


_MEANING = _read("meaning")
_GROUPS = [_entries(line) for line in _MEANING["synonyms"].splitlines()]
_RIVALS = [(job, name) for job, names in _read("rivals").items() for name in _entries(names)]

GRAMMAR = _grammar()
SYNONYMS = {_stems(entry): stem(group[0]) for group in _GROUPS for entry in group}
DENIALS = {_stems(entry): key_of(denied) for denied, text in _MEANING["denials"].items() for entry in _entries(text)}
NUMBERS: dict[str, int] = {word: value for text, value in _MEANING["numbers"].items() for word in _entries(text)}
UNITS: dict[str, tuple[str, int]] = {
    unit: (dimension, factor)
    for dimension, units in _MEANING["units"].items()
    for text, factor in units.items()
    for unit in _entries(text)
}
JOBS = {key_of(name): job for job, name in _RIVALS if not name.endswith("*")}
JOBS_IF_CAPITALISED = {name.rstrip("*"): job for job, name in _RIVALS if name.endswith("*")}

DIMENSIONS = frozenset(_MEANING["units"])
LIGHT_VERBS = _keys("light_verbs")
THINGS = _keys("things")
LIGHT = LIGHT_VERBS | THINGS | _keys("light_nouns")
ONE_VALUE_VERBS = _keys("one_value_verbs")
USUALLY_ONE_VALUE_VERBS = _keys("usually_one_value_verbs")
MANY_VALUE_VERBS = _keys("many_value_verbs")
VERBS = ONE_VALUE_VERBS | USUALLY_ONE_VALUE_VERBS | MANY_VALUE_VERBS | _keys("other_verbs")
IMPERATIVES = _keys("imperatives")
PLACES = _keys("places")
QUALIFIERS = PLACES | _keys("qualifiers")
BOUNDS = frozenset(key_of(word) for word in ("max", "min", "only"))
SELECTORS = _keys("selectors")
NUMBERED = _keys("numbered")
