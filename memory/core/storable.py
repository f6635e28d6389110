"""Replaces the characters that a database cannot store."""

import re
from collections.abc import Mapping
from typing import Any

from memory.core.errors import InvalidInput

MAX_DEPTH = 64

# NUL ends a string in SQL functions, and half a surrogate pair cannot be encoded at all.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def storable_data(value: Any, depth: int = 0) -> Any:
    """Return a copy of JSON data in which every key and text is storable."""
    if depth > MAX_DEPTH:
        raise InvalidInput(f"The data is nested more than {MAX_DEPTH} levels deep.", "Flatten it and send it again.")
    if isinstance(value, Mapping):
        return {storable(name): storable_data(member, depth + 1) for name, member in value.items()}
    if isinstance(value, list):
        return [storable_data(item, depth + 1) for item in value]
    return storable(value) if isinstance(value, str) else value
