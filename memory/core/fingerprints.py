"""Defines when two texts are exact duplicates."""

import hashlib

from memory.core.normal_forms import normalised


def normal_form(text: str) -> str:
    """Normalise the spacing, first letter and final full stop, which vary by accident.

    Inner case and indentation stay, since they matter in code.
    """
    text = normalised("NFC", text).strip().removesuffix(".")
    lines = text.splitlines()
    text = "\n".join(line.rstrip() for line in lines) if len(lines) > 1 else " ".join(text.split())
    return text[:1].lower() + text[1:]


def fingerprint(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(normal_form(text).encode(), digest_size=8).digest(), signed=True)
