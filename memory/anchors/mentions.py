"""Finds the parts of a text that could name something in a repository. Only those found there become anchors."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from memory.core.patterns import lazy_pattern
from memory.models import Anchor

MAX_PER_KIND = 8
_READ_CHARS = 4000

_URL = lazy_pattern(r"\b[a-z][a-z0-9+.-]{1,20}://\S+")
_QUOTED = lazy_pattern(r"`([^`\n]{2,200})`")
_PATH_LIKE = lazy_pattern(r"(?:[^\W\u3040-\u9fff]|[./@\[\]\\-]|:(?=\\))+")
_FILE = lazy_pattern(r"\w\.[A-Za-z]\w{0,9}$|\w/|^\.\w{3}|^[A-Z][a-z]+file$")
_IDENTIFIER = lazy_pattern(r"(?<![\w/-])([A-Za-z_]\w{2,80})(?![\w/-]|\.\w{1,4}\b(?!\())(\(\))?", re.ASCII)
_CODE_SHAPE = lazy_pattern(r"[A-Za-z0-9]_[A-Za-z0-9]|[a-z0-9][A-Z]")
_SCRIPT = lazy_pattern(r"\b(?:(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?|make|just) [A-Za-z][\w:-]*(?<![:-])", re.ASCII)
_VERSIONED = lazy_pattern(
    r"(?<![\w@/.-])(?P<name>@?[A-Za-z][\w./-]{1,60})`?"
    r"(?: (?:is |at |on |to |pinned |locked |version ){0,4}|@|==|>=|:)[v^~]?(?P<version>\d+(?:\.\d+)*)(?![\w%])",
    re.ASCII,
)
# A memory that describes a removal is right, not outdated, once the removal happens.
_REMOVAL_WORDS = lazy_pattern(
    r"\b(?:delet|remov|dropp|renam|replac|deprecat|retir)(?:ed|ing)\b|\b(?:no longer|used to|is gone|formerly)\b"
    r"|\b(?:do not|don't|never) (?:use|call|import)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Mention:
    kind: Anchor.Kind
    name: str
    version: str = ""
    near: tuple[str, ...] = ()  # For a symbol: the files that the same text has already led to.


def mentions_in(text: str) -> list[Mention]:
    text = _URL.sub(" ", text[:_READ_CHARS])
    quoted = _QUOTED.findall(text)
    paths = [*(span for span in quoted if " " in span), *(word.rstrip(".") for word in _PATH_LIKE.findall(text))]
    symbols = [name for name, call in _IDENTIFIER.findall(text) if call or name in quoted or _CODE_SHAPE.search(name)]
    by_kind = (
        [Mention(Anchor.Kind.FILE, path) for path in paths if _FILE.search(path.replace("\\", "/"))],
        [Mention(Anchor.Kind.SYMBOL, name) for name in symbols],
        [Mention(Anchor.Kind.SCRIPT, command) for command in _SCRIPT.findall(text)],
        [Mention(Anchor.Kind.DEPENDENCY, name, version) for name, version in _VERSIONED.findall(text)],
    )
    return [mention for found in by_kind for mention in list(dict.fromkeys(found))[:MAX_PER_KIND]]


def only_locates(place: str, symbols: Iterable[str], text: str) -> bool:
    """Say whether a file or class is named only as a symbol's address, as in `total in cart.py` or `Cart.total`."""
    if not (symbol := "|".join(re.escape(each) for each in symbols if each != place)):
        return False
    where = re.escape(place)
    symbol_first = rf"\b(?:{symbol})[`()]*,? (?:\(|\(?(?:defined |is |lives )?(?:in|from|of) )`?{where}"
    place_first = rf"{where}`?(?:\.|::?|#|'s | \()`?(?:{symbol})\b"
    return not re.search(rf"(?<!\w){where}(?!\w)", re.sub(f"{symbol_first}|{place_first}", " ", text[:_READ_CHARS]))


def is_described_as_removed(name: str, text: str) -> bool:
    clauses = re.split(r"[;\n]|[.,] |(?= (?:to|with|by|but|because|now) )", text)
    return any(name in clause and _REMOVAL_WORDS.search(clause) for clause in clauses)
