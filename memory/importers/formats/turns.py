"""Extracts the text of a conversation's turns, without what a program added to them."""

import re
from collections.abc import Iterator

from memory.core.patterns import lazy_pattern
from memory.importers.dates import date_or_none
from memory.importers.json_objects import mapping, sequence, string
from memory.importers.records import Record, Skipped, Slice
from memory.importers.splitting import SLICE_BYTES, split

# Injected context may hold Helix's own recall, which must never be learned again.
_INJECTED = lazy_pattern(
    r"<(system-reminder|command-(?:name|message|args)|local-command-\w+|bash-(?:input|stdout|stderr)|ide_\w+"
    r"|[\w-]+-hook|task-notification|teammate-message|environment_context|user_instructions|turn_aborted)"
    r"(?:\s[^<>]*)?>.*?(?:</\1>|\Z)|^\[Request interrupted by user[^\]]*\]",
    re.DOTALL,
)


def text_of(content: object) -> str:
    """Return the words in a string or a list of blocks, without thinking, tool calls, tool results and images."""
    if isinstance(content, str):
        return content
    texts = (block if isinstance(block, str) else _block_text(block) for block in sequence(content))
    return "\n\n".join(text for text in texts if text)


def _block_text(block: object) -> str:
    fields = mapping(block)
    kind = string(fields.get("type") or fields.get("content_type")).lower()
    return string(fields.get("text")) if kind in ("text", "audio_transcription") else ""


def turn(text: str, *, source: str, by_user: bool, time: object, where: str, folder: str = "") -> Iterator[Record]:
    pieces = list(split(_INJECTED.sub("", text), SLICE_BYTES))
    if not pieces:
        yield Skipped("tool use or injected context", where)
    for piece in pieces:
        yield Slice(piece, source, folder, date_or_none(time), by_user, where)
