"""Compiles the long lists of words and phrases that this package matches."""

import re


def phrases(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that may span lines. Case is ignored, and so is the indentation, but other spaces count."""
    return re.compile("".join(line.lstrip() for line in pattern.split("\n")), re.IGNORECASE)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
