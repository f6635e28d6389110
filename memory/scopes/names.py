"""Parses and spells the names of scopes."""

import re
from pathlib import PureWindowsPath

from memory.core.errors import InvalidInput
from memory.core.normal_forms import normalised
from memory.core.vocabulary import GLOBAL, PROJECT_PREFIX
from memory.redaction import redact

EVERY_SCOPE = "*"
MAX_NAME_CHARS = 100
_NOT_IN_A_NAME = re.compile(r"[^\w.@/+-]+")


def parse_scope(text: str, *, field: str = "scope", is_optional: bool = True) -> str:
    """Return the canonical spelling: `global` or `project:name`, in lower case."""
    text = text.strip()
    if text.lower() == GLOBAL:
        return GLOBAL
    name = text[len(PROJECT_PREFIX) :].strip()
    if not text.lower().startswith(PROJECT_PREFIX) or not re.search(r"\w", name) or len(name) > MAX_NAME_CHARS:
        alternative = ", or leave it out" if is_optional else ""
        raise InvalidInput(
            f"`{field}` is not a scope.",
            f"Use `global` or `project:NAME` (up to {MAX_NAME_CHARS} characters){alternative}.",
        )
    if redact(name).kinds:
        raise InvalidInput(f"`{field}` looks like it holds a secret.", "Use the project's name.")
    return project_scope(name)


def project_scope(name: str) -> str:
    return PROJECT_PREFIX + _NOT_IN_A_NAME.sub("-", normalised("NFC", name).lower())[:MAX_NAME_CHARS]


def scope_named_after(folder: str) -> str:
    """Return the scope name for a folder recorded on any system. A home folder is no project, and gives `global`."""
    parts = PureWindowsPath(folder).parts  # It splits on both kinds of slash.
    is_home = len(parts) <= 2 or parts[-2].lower() in ("home", "users")
    return GLOBAL if is_home else project_scope(redact(parts[-1]).text)
