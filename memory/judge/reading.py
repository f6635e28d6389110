"""Turns tokens into words, each with the key that it is compared by."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from memory.judge import lexicon
from memory.judge.quantities import read_quantity
from memory.judge.tokens import HIRAGANA, tokenize

_PUNCTUATION = {
    **dict.fromkeys(".;!。", "stop"),
    **dict.fromkeys(",、—–-", "comma"),
    **dict.fromkeys("()[]", "filler"),
    ":": "colon",
}
_COMPARING = {lexicon.key_of("prefer"), lexicon.key_of("choose")}
_ACRONYMS = {"US", "IT", "MIT", "DE", "ES", "LA"}  # In lower case, these are grammar.
_CODE = re.compile(r"[\W\d_]|[a-z][A-Z]")


class Kind(Enum):
    GRAMMAR = auto()
    LIGHT = auto()  # uses, version
    PLAIN = auto()
    NAME = auto()  # Postgres, src/app.py
    QUANTITY = auto()
    LABEL = auto()  # the 3 of "shard 3"


@dataclass(frozen=True)
class Word:
    text: str
    key: str
    kind: Kind
    tags: frozenset[str] = frozenset()
    family: str = ""  # A quantity's dimension, or the job that a name competes for.
    in_subject: bool = False
    preposition: "Word | None" = None
    after_object: bool = False

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def follows(self, *tags: str) -> bool:
        return self.preposition is not None and self.preposition.has(*tags)

    @property
    def relation(self) -> str:
        """The preposition that governs it, if any."""
        return self.preposition.key if self.preposition else ""

    @property
    def is_term(self) -> bool:
        return self.kind not in (Kind.GRAMMAR, Kind.LIGHT)

    @property
    def is_specific(self) -> bool:
        """Whether it picks out one thing, so that no other word can be a paraphrase of it."""
        return self.kind in (Kind.NAME, Kind.LABEL, Kind.QUANTITY) or self.key in lexicon.QUALIFIERS


def read_words(text: str) -> list[Word]:
    tokens = tokenize(text)
    words: list[Word] = []
    position = 0
    while position < len(tokens):
        starts_sentence = not words or words[-1].has("stop", "colon")
        word, used = _next_word(tokens[position : position + lexicon.LONGEST_PHRASE], starts_sentence)
        words.append(word)
        position += used
    return [_in_context(word, words[:index], words[index + 1 :]) for index, word in enumerate(words)]


def _next_word(tokens: list[str], starts_sentence: bool) -> tuple[Word, int]:
    lower = [token.lower() for token in tokens]
    for size in range(len(tokens), 1, -1):
        if word := _listed(tokens[:size]):
            return word, size
    if quantity := read_quantity(lower):
        key = f"{quantity.amount} {quantity.dimension}"
        return Word(" ".join(tokens[: quantity.tokens]), key, Kind.QUANTITY, family=quantity.dimension), quantity.tokens
    return _single(tokens[0], starts_sentence), 1


def _listed(tokens: list[str]) -> Word | None:
    text = " ".join(tokens)
    lower = tuple(token.lower() for token in tokens)
    stems = tuple(lexicon.stem(token) for token in lower)
    if tags := lexicon.GRAMMAR.get(lower):
        return Word(text, text.lower(), Kind.GRAMMAR, tags)
    if denied := lexicon.DENIALS.get(stems):
        return Word(text, denied, Kind.PLAIN, frozenset({"negation"}))
    key = lexicon.SYNONYMS.get(stems, " ".join(stems))
    if job := lexicon.JOBS.get(key):
        return Word(text, key, Kind.NAME, family=job)
    if key in lexicon.LIGHT:
        return Word(text, key, Kind.LIGHT)
    return Word(text, key, Kind.PLAIN) if stems in lexicon.SYNONYMS else None


def _single(token: str, starts_sentence: bool) -> Word:
    lower = token.lower()
    if tag := _PUNCTUATION.get(token):
        return Word(token, token, Kind.GRAMMAR, frozenset({tag}))
    if job := lexicon.JOBS_IF_CAPITALISED.get(token):
        return Word(token, lexicon.stem(lower), Kind.NAME, family=job)
    is_initial = len(token) == 1 and token.isupper() and token != "I" and not starts_sentence  # plan A
    if not (is_initial or token in _ACRONYMS) and (word := _listed([token])):
        return word
    if HIRAGANA.fullmatch(token):
        return Word(token, token, Kind.LIGHT)
    if _CODE.search(token):
        key = token if token.startswith("-") else lower.rstrip("/") or lower  # -v is not -V.
        return Word(token, key, Kind.NAME, frozenset({"code"}))
    is_name = token[0].isupper() and (token.isupper() or not starts_sentence)
    return Word(token, lexicon.stem(lower), Kind.NAME if is_name else Kind.PLAIN)


def _in_context(word: Word, before: list[Word], after: list[Word]) -> Word:
    """Settles the words whose part depends on their neighbours."""
    previous, following = before[-1] if before else None, after[0] if after else None
    if word.key == "on" and (following is None or following.has("preposition", "stop", "filler", "now")):
        return Word(word.text, lexicon.key_of("enable"), Kind.PLAIN)
    compares = word.key == "over" or (word.key == "to" and following is not None and following.kind is Kind.NAME)
    if compares and any(earlier.key in _COMPARING for earlier in before[-5:-1]):
        return replace(word, tags=frozenset({"instead"}))
    if word.key in ("over", "under") and following and following.kind is Kind.QUANTITY:
        return Word(word.text, "above" if word.key == "over" else "max", Kind.PLAIN)
    if word.key == "have" and any(
        later.has("change", "removal", "replacement", "copula", "ended") for later in after[:1]
    ):
        return Word(word.text, word.key, Kind.GRAMMAR, frozenset({"auxiliary", "past"}))
    if word.key == "used to" and previous and previous.has("copula"):
        return Word(word.text, "use", Kind.LIGHT)
    is_outage = word.key in ("stop", "stopped", "quit") and not (following and following.text.endswith("ing"))
    if is_outage or (word.has("change", "removal", "replacement", "ended") and _is_habit(word, before)):
        return Word(word.text, lexicon.stem(word.key), Kind.PLAIN)
    return word


def _is_habit(word: Word, before: list[Word]) -> bool:
    """`Old logs are deleted` and `the removed rows` describe how things are. They announce no change."""
    if not word.key.split()[0].endswith("ed"):
        return False
    if before and before[-1].has("definite", "indefinite", "preposition"):
        return True
    return any(earlier.key in ("is", "are", "be", "get", "gets") for earlier in before[-2:])
