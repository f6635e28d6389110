"""Compiles the long lists of words and phrases that this package matches."""

import re

from memory.core.patterns import lazy_pattern


def phrases(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that may span lines. Case is ignored, and so is the indentation, but other spaces count."""
    return lazy_pattern("".join(line.lstrip() for line in pattern.split("\n")), re.IGNORECASE)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
