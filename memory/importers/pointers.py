"""Finds the files that a rule file imports, and those that it sends its reader to."""

import re
from urllib.parse import unquote

from memory.core.patterns import lazy_pattern
from memory.importers.layout import is_text

_FENCED = lazy_pattern(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.MULTILINE)
_IMPORT = lazy_pattern(r"`[^`\n]*`|(?<!\S)@((?:\\ |[^\s`])*\w)")
_LINK = lazy_pattern(
    r"\]\((?:<([^<>\n]++)>|(?:mdc:)?([^()\s]++))"  # Cursor writes mdc: before a path.
    r"|^ {0,3}\[[^\[\]\n]++\]: ++(\S++)"
    r"|#\[\[file:([^\[\]\n]++)\]\]",  # Kiro's form.
    re.MULTILINE,
)
# A path that is only named may be a file to write, such as the changelog, so the words before it must say to read it.
_SENDS_READER = lazy_pattern(
    r"\b(?:see|read|follow|consult|refer to|according to|(?:described|documented|explained|defined|lives?|are|is) in)\b"
    r"(?:[^.\n]|\.(?!\s))*+",
    re.IGNORECASE,
)
_PATH = lazy_pattern(r"(?<![\w./:@-])[\w./-]++")


def imports_in(text: str) -> list[str]:
    return [target.replace("\\ ", " ") for target in _IMPORT.findall(_FENCED.sub("", text)) if target]


def links_in(text: str) -> list[str]:
    """Return the paths of the local documents that the text links to, or says to read."""
    prose = _FENCED.sub("", text)
    linked = [unquote("".join(groups).partition("#")[0]) for groups in _LINK.findall(prose)]
    named = [path.rstrip(".") for words in _SENDS_READER.findall(prose) for path in _PATH.findall(words)]
    return [target for target in dict.fromkeys(linked + named) if is_text(target) and ":" not in target]
