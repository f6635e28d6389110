"""Validates what a home's entry is called among an agent's servers."""

import re

from helix_sdk.errors import HelixError

PERSONAL = "helix"
TEAM = "helix-team"
# An agent puts the name before each tool's, and the whole must stay under about 60 characters.
MAX_LENGTH = 32
# Gemini CLI splits a tool's name at `_`, and a dot nests a TOML table. With one case, no two names share a variable.
_VALID = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*")
_RESERVED = ("workspace",)  # Claude Code skips a server of this name.


def is_valid(name: str) -> bool:
    return len(name) <= MAX_LENGTH and bool(_VALID.fullmatch(name)) and name not in _RESERVED


def require_valid(name: str) -> None:
    if is_valid(name):
        return
    if name in _RESERVED:
        raise HelixError(f"Claude Code keeps the name `{name}` for itself.", "Choose another.", code="invalid")
    nearest = "-".join(re.findall(r"[a-z0-9]+", name.lower()))
    raise HelixError(
        "Not every agent accepts that name. Nothing was changed.",
        f"Use up to {MAX_LENGTH} lower-case letters, digits and single hyphens, starting with a letter,"
        f" such as `{nearest if is_valid(nearest) else TEAM}`.",
        code="invalid",
    )
