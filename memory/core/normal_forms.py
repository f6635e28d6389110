"""Normalises Unicode in linear time."""

import re
import unicodedata
from typing import Literal

# Normalising sorts each run of combining marks, which costs the square of its length. No language stacks this many.
_MARKS = re.compile(r"((?:[^\w\s\x00-\x7f]|[\uff9e\uff9f]){32})")


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    return text if text.isascii() else "".join(unicodedata.normalize(form, piece) for piece in _MARKS.split(text))
