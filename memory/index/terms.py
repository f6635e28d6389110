"""Cuts text into search terms: stemmed words, whole identifiers, operators, and pairs of CJK characters."""

import re
from collections.abc import Iterator
from functools import lru_cache

import Stemmer

from memory.core.normal_forms import normalised
from memory.index.stopwords import STOPWORDS

MAX_TERM_CHARS = 80
MAX_QUERY_TERMS = 32

# Scripts written without spaces: Thai, kana, Han and Hangul (whose particles join the word).
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0002ffff"
_LETTER = rf"(?:[^\W{UNSPACED}]|[\u0900-\u0dff])"  # Indic vowel signs are marks, which `\w` leaves out.
_TOKEN = re.compile(
    rf"[{UNSPACED}]+"
    rf"|(?:--?|[@.$#])?{_LETTER}+(?:(?:::|->|[-./\\:@'\"+#=&]){_LETTER}+)*(?:\+\+|#)?"
    r"|[!%&*+\-/:<=>?^|~.]{2,3}|[\u2190-\u2bff\U0001f000-\U0001faff]"
)
_WORD = re.compile(rf"(?:(?!_){_LETTER})+")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_CAMEL_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_stemmer = Stemmer.Stemmer("english", 0)


def plain(text: str) -> str:
    """Normalise accents, widths and apostrophes. Case stays, to show where identifiers split."""
    if text.isascii():
        return text
    return normalised("NFC", _ACCENTS.sub("", normalised("NFKD", text))).replace("’", "'")


def index_terms(text: str) -> set[str]:
    return set(terms_in_order(text))


def terms_in_order(text: str) -> list[str]:
    terms: list[str] = []
    for token in _TOKEN.findall(plain(text)):
        terms += (*token, *_pairs(token)) if _IS_UNSPACED(token) else _token_terms(token[:MAX_TERM_CHARS])
    return terms


def query_terms(text: str) -> list[str]:
    """Return a query's terms in order, without its stopwords unless those are all that it has."""
    tokens = _TOKEN.findall(plain(text))
    significant = [token for token in tokens if _is_significant(token)]
    terms: dict[str, None] = {}
    for token in significant or tokens:
        found = _pairs(token) if _IS_UNSPACED(token) else _token_terms(token[:MAX_TERM_CHARS])
        terms.update(dict.fromkeys(found))
    return list(terms)[:MAX_QUERY_TERMS]


def _is_significant(token: str) -> bool:
    is_acronym = len(token) > 1 and token.isupper()  # IT, OR, US
    return is_acronym or (token.casefold() not in STOPWORDS and bool(token.strip(".?!")))


def _pairs(run: str) -> Iterator[str]:
    return (run[start : start + 2] for start in range(max(len(run) - 1, 1)))


@lru_cache(maxsize=4096)
def _token_terms(token: str) -> tuple[str, ...]:
    token = token.removesuffix("'s") or token
    words = _WORD.findall(token)
    parts = [part for word in words if word.isascii() and not word.islower() for part in _CAMEL_PART.findall(word)]
    whole = [] if words == [token] else [token.casefold()]
    stems = (_stemmer.stemWord(word.casefold()) for word in (*words, *(part for part in parts if len(part) > 2)))
    return tuple(dict.fromkeys((*whole, *stems)))
