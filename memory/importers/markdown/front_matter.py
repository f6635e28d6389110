"""Reads the YAML between `---` lines at the top of a document."""

import re
from typing import Any

import yaml

from memory.core.patterns import lazy_pattern

_BLOCK = lazy_pattern(r"\s*---[ \t]*\n(?=\s*(?:#.*\n\s*)*[\w-]+[ \t]*:)((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)")
_FIELD = lazy_pattern(r"^([\w-]+)[ \t]*:(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_MAX_DEPTH = 16


class _Plain(yaml.BaseLoader):
    """Check for aliases and deep nesting, which can make YAML take gigabytes or minutes to load."""

    def fetch_alias(self) -> None:
        raise yaml.YAMLError

    def fetch_more_tokens(self) -> None:
        if self.flow_level + len(self.indents) > _MAX_DEPTH:
            raise yaml.YAMLError
        super().fetch_more_tokens()


def front_matter(head: str) -> tuple[dict[str, Any], int]:
    """Return the fields, with lower-case names and scalars as text, and the number of lines that they take up."""
    block = _BLOCK.match(head)
    if not block:
        return {}, 0
    fields = {name.lower(): _value(text) for name, text in _FIELD.findall(block[1])}
    return fields, block[0].rstrip("\n").count("\n") + 1


def _value(text: str) -> Any:
    # Each field is parsed alone, because Cursor's bare `globs: **/*.ts` is not valid YAML.
    try:
        return yaml.load(f"value:{text}", Loader=_Plain)["value"]
    except (yaml.YAMLError, TypeError, KeyError, ValueError, OverflowError):
        return text.strip()
