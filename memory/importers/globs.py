"""Reads which files or occasions a rule is for from its front matter."""

from collections.abc import Mapping
from itertools import islice, product

from memory.core.patterns import lazy_pattern

ON_REQUEST = "only when asked for"

_FIELDS = ("globs", "paths", "applyto", "filematchpattern")
_EVERY_FILE = {"*", "**", "**/*", "*.*", "**/*.*"}
_ONE_PATTERN = lazy_pattern(r"(?:\{[^{}]*+\}|[^,\n])++")
_CHOICES = lazy_pattern(r"\{([^{}]*+)\}")
_MAX_GLOBS = 100


def written_patterns(fields: Mapping[str, object]) -> list[str]:
    """Return the patterns as they are written, or none if the rule is for every file."""
    if _modes(fields) & {"true", "always", "always_on"}:
        return []
    value = next((fields[name] for name in _FIELDS if fields.get(name)), [])
    patterns = [each.strip() for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
    return [] if _EVERY_FILE.intersection(patterns) else list(filter(None, patterns))


def condition_of(fields: Mapping[str, object]) -> str:
    """Return when a rule applies that is neither always on nor for certain files. It is empty for any other."""
    modes = _modes(fields)
    if "manual" in modes:
        return ON_REQUEST
    if not modes & {"false", "auto", "model_decision"} or any(fields.get(name) for name in _FIELDS):
        return ""
    description = fields.get("description")
    return " ".join(description.split()) if isinstance(description, str) and description.strip() else ON_REQUEST


def globs_of(fields: Mapping[str, object], folder: str) -> tuple[str, ...]:
    """Return the patterns of a rule that belongs to `folder` as plain globs from the top of the project."""
    written = [each.strip(" \"'") for line in written_patterns(fields) for each in _ONE_PATTERN.findall(line)]
    if _EVERY_FILE.intersection(written):
        return ()
    wanted = (pattern for pattern in written if pattern and not pattern.startswith("!"))
    globs = (_from_top(glob, folder) for pattern in wanted for glob in _without_braces(pattern))
    return tuple(dict.fromkeys(islice(globs, _MAX_GLOBS)))


def _modes(fields: Mapping[str, object]) -> set[str]:
    return {str(fields.get(name)).lower() for name in ("alwaysapply", "inclusion", "trigger")}


def _without_braces(pattern: str) -> list[str]:
    pieces = [piece.split(",") if index % 2 else [piece] for index, piece in enumerate(_CHOICES.split(pattern))]
    return ["".join(chosen) for chosen in islice(product(*pieces), _MAX_GLOBS)]


def _from_top(glob: str, folder: str) -> str:
    # As in .gitignore, a pattern with no folder in it matches at any depth.
    glob = glob.removeprefix("./").lstrip("/") if "/" in glob else f"**/{glob}"
    glob += "**" if glob.endswith("/") else ""
    return f"{folder}/{glob}" if folder and not glob.startswith(f"{folder}/") else glob
