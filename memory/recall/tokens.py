"""Counts tokens without knowing the reader's tokenizer, so it errs on the high side."""

import json
import re

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+|\s{2,}|[\n\t]|[!-/:-@\[-`{-~]+|[^\0-\x7f]+")
_ID_LIKE = re.compile(r"\b(?=[a-z]*[0-9])(?=[0-9]*[a-z])[0-9a-z]{8,}\b")


def count_tokens(text: str) -> int:
    total = 0.0
    for piece in _PIECE.findall(text):
        first = piece[0]
        if first > "\x7f":
            total += len(piece.encode()) * 2 / 3
        elif first.isalpha():
            total += (len(piece) + 1) // 2 if piece.isupper() else (len(piece) + 4) // 5
        elif first.isspace():
            total += (len(piece) + 3) // 4
        else:
            total += (len(piece) + 1) // 2
    # Random letters split far more than words do.
    total += sum(len(piece) // 6 for piece in _ID_LIKE.findall(text))
    return int(max(total, len(text) / 3.5)) + 1


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
