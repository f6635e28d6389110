"""Counts tokens without knowing the reader's tokenizer, so it errs on the high side."""

import json
import re

HEADROOM = 1.1  # Without it, a SentencePiece tokenizer counts up to 6% more than this does.
# One token each: up to five letters of a word, two capitals or digits, or a short run of white space.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}|[0-9]{1,2}|\s{2,4}|[\n\t]")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]{1,3}")
_LETTER_AFTER_DIGIT = re.compile(r"[0-9][a-z]")  # In an id or a hash, whose letters split far more than a word's.


def count_tokens(text: str) -> int:
    marks = _PUNCTUATION.findall(text)
    other_bytes = len(text.encode(errors="replace")) - len(text.encode("ascii", "ignore"))
    total = (
        len(_PIECE.findall(text))
        + len(_LETTER_AFTER_DIGIT.findall(text))
        + (len(marks) + 2 * sum(map(len, marks))) / 3
        + other_bytes * 2 / 3
    )
    return int(max(total * HEADROOM, len(text) / 3.5)) + 1


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
