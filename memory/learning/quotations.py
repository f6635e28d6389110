"""Recognises a note that is only Helix's own recalled text, handed back."""

import re

from memory.core.caller import Caller
from memory.core.errors import InvalidInput
from memory.extraction.own_text import without_own_text
from memory.recall.context import TITLE
from memory.recall.lookup import survivor_of
from memory.scopes.resolve import view_for

# Fewer words than this around a quotation ("Noted:", "From memory") add nothing to it.
MIN_OWN_WORDS = 4
MAX_CITATIONS = 20
EXCERPT_CHARS = 100
_CITED_ID = re.compile(r"""\[([0-9a-z]{12}) · |\bid\\?["']\s?:\s?\\?["']([0-9a-z]{12})""")
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+")


def quoted_id(caller: Caller, text: str, scope: str) -> str | None:
    """Return the id of the first memory that the text quotes, if it says nothing besides."""
    rest = without_own_text(text)
    if rest == text or len(_WORD.findall(rest)) >= MIN_OWN_WORDS:
        return None
    visible = view_for(caller, scope).scopes
    for in_briefing, in_reply in _CITED_ID.findall(text)[:MAX_CITATIONS]:
        if (memory := survivor_of(in_briefing or in_reply)) and memory.scope_id in visible:
            # A citation after other words is a correction or a new fact, and must not be dropped as a quotation.
            return memory.id if in_reply or text.startswith(TITLE) or _quotes(text, memory.content) else None
    if text.startswith(TITLE):
        raise InvalidInput("That is Helix's own briefing. Nothing was stored.", "Send only what is new.")
    return None


def _quotes(text: str, content: str) -> bool:
    """Say whether the text holds the content, whole or cut short as a briefing cuts a long one."""
    said, stored = (f" {' '.join(_WORD.findall(each))} " for each in (text, content))
    return stored in said or ("…" in text and stored[:EXCERPT_CHARS] in said)
