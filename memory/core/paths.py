"""Validates the paths that a caller names."""

import os
from contextlib import suppress
from pathlib import Path

from memory.core.errors import InvalidInput

MAX_PATH_BYTES = 4096


def chosen_path(text: str) -> Path:
    """Parse a full path, which may start with `~`, and refuse one that the system could not have a file at."""
    with suppress(UnicodeError, RuntimeError):  # Half a character, or the home of a user who does not exist.
        if "\0" not in text and len(os.fsencode(text)) <= MAX_PATH_BYTES:
            path = Path(text).expanduser()
            if path.is_absolute():
                return path
    raise InvalidInput("The path is relative or malformed.", "Give the full path.")
