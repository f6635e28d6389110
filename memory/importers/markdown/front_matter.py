"""The YAML between `---` lines at the top of a document."""

import re
from typing import Any

import yaml

_BLOCK = re.compile(r"\s*---[ \t]*\n(?=\s*(?:#.*\n\s*)*[\w-]+[ \t]*:)((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)")
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n[ \t-].*)*)", re.MULTILINE)


def front_matter(head: str) -> tuple[dict[str, Any], int]:
    """The fields, with lower-case names and every scalar as text, and the number of lines that they take up."""
    block = _BLOCK.match(head)
    if not block:
        return {}, 0
    fields = {name.lower(): _value(text) for name, text in _FIELD.findall(block[1])}
    return fields, block[0].rstrip("\n").count("\n") + 1


def _value(text: str) -> Any:
    # Each field is parsed alone, because Cursor's bare `globs: **/*.ts` is not valid YAML.
    try:
        return yaml.load(f"value:{text}", Loader=yaml.BaseLoader)["value"]
    except (yaml.YAMLError, TypeError, KeyError, RecursionError):
        return text.strip()
