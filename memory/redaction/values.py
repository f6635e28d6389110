"""Redacts JSON-like data, where a key can say that its value is a secret."""

from collections.abc import Mapping
from typing import Any

from memory.core.errors import InvalidInput
from memory.redaction.names import Secrecy, secrecy_of
from memory.redaction.shapes import is_secret_literal
from memory.redaction.span import marker
from memory.redaction.text import redact

MAX_DEPTH = 64


def redact_value(value: Any) -> Any:
    """Copy data in the same shape with every string redacted: keys, values, and whatever a secret-named key holds."""
    return _redacted(value, None, 0)


def _redacted(value: Any, secrecy: Secrecy | None, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise InvalidInput(f"The data is nested more than {MAX_DEPTH} levels deep.", "Flatten it and send it again.")
    if isinstance(value, Mapping):
        return _redacted_mapping(value, secrecy, depth)
    if isinstance(value, list | tuple):
        items = [_redacted(item, secrecy, depth + 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if secrecy and type(value) in (str, int) and is_secret_literal(str(value), secrecy):
        return marker(secrecy.kind)
    return redact(value).text if isinstance(value, str) else value


def _redacted_mapping(mapping: Mapping[Any, Any], outer: Secrecy | None, depth: int) -> dict[Any, Any]:
    # {"name": "DB_PASSWORD", "value": ...} is how Kubernetes and many APIs spell an assignment.
    label = mapping.get("name", mapping.get("key"))
    labelled = secrecy_of(label) if isinstance(label, str) else None
    result: dict[Any, Any] = {}
    for position, (key, item) in enumerate(mapping.items(), start=1):
        secrecy = secrecy_of(key) if isinstance(key, str) else None
        if key == "value":
            secrecy = labelled or outer
        clean_key = redact(key).text if isinstance(key, str) else key
        while clean_key in result:  # Two secret keys must not collapse into one entry.
            clean_key = f"{clean_key} ({position})"
        result[clean_key] = _redacted(item, secrecy or (outer and Secrecy.POSSIBLE), depth + 1)
    return result
