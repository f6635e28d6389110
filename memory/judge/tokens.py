"""Cuts text into tokens, keeping paths, flags, versions and times whole."""

import re

from memory.core.normal_forms import normalised
from memory.judge import lexicon

HAN = "\u3400-\u9fff"
_HIRAGANA, _KATAKANA = "\u3040-\u309f", "\u30a0-\u30ff"
_UNSPACED = f"{HAN}{_HIRAGANA}{_KATAKANA}"
UNSPACED = re.compile(f"[{_UNSPACED}]")
HIRAGANA = re.compile(f"[{_HIRAGANA}]+")
_LETTER = rf"[^\W{_UNSPACED}]"

# Chinese and Japanese have no spaces, so the words that the lexicon knows are cut out, and the rest goes by character.
_KNOWN = {phrase[0] for phrase in (*lexicon.GRAMMAR, *lexicon.SYNONYMS)} | set(lexicon.UNITS)
_KNOWN_UNSPACED = sorted(filter(UNSPACED.match, _KNOWN), key=lambda word: (-len(word), word))

_TOKEN = re.compile(
    rf"""
      {"|".join(_KNOWN_UNSPACED)} | [{_KATAKANA}]+ | [{_UNSPACED}]
    | \d{{1,3}}(?:,\d{{3}})+\b                          # 10,000
    | (?:(?<![^\s`('"])[-~./@$\#]{{1,2}})?                     # --flag, ./path, @scope
      {_LETTER}+ (?:[-./:@*]+{_LETTER}+)* (?:\+\+|\#|/|\(\))?
    | [<>!=]= | [^\s"'`*“”‘’「」]
    """,
    re.VERBOSE,
)
_CONTRACTIONS = [
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon't\b", "does not"),
    (r"\b(do|does|did|is|are|was|were|has|have|should|must|need|could|would)n'?t\b", r"\1 not"),
    (r"'m\b", " am"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"\b(it|that|there)'s\b", r"\1 is"),
    (r"(?<=\w)'s\b", ""),
]
_COMPOUND = re.compile(r"(?:[^\W\d_]{2,}|\d+)(?:-[^\W\d_]{2,})+")


def tidy(text: str) -> str:
    return normalised("NFKC", text).replace("’", "'").strip()


def tokenize(text: str) -> list[str]:
    text = re.sub(r"\s*\n\s*", " ; ", tidy(text))
    for pattern, full_form in _CONTRACTIONS:
        text = re.sub(pattern, full_form, text, flags=re.IGNORECASE)
    tokens = _TOKEN.findall(text)
    return [part for token in tokens for part in (token.split("-") if _COMPOUND.fullmatch(token) else [token])]
