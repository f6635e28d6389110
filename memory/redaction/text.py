"""Runs every detector over a text and replaces what they find."""

from dataclasses import dataclass

from memory.redaction.assignments import find_assignments
from memory.redaction.commands import find_command_passwords
from memory.redaction.entropy import find_random_values
from memory.redaction.literals import find_login_arguments, find_named_literals
from memory.redaction.logins import find_logins
from memory.redaction.names import HINT
from memory.redaction.nearby import find_nearby_passwords
from memory.redaction.pem import find_pem_blocks
from memory.redaction.prose import find_stated_secrets
from memory.redaction.providers import find_provider_keys
from memory.redaction.span import Span, marker
from memory.redaction.tables import find_table_cells

# Where two find the same stretch, the earlier one names it.
_BY_SHAPE_OR_PLACE = (find_pem_blocks, find_provider_keys, find_logins, find_command_passwords, find_login_arguments)
_BY_NAME = (find_assignments, find_named_literals, find_table_cells, find_stated_secrets)
_BY_LOOKS = (find_nearby_passwords, find_random_values)
# Removing one secret can uncover a neighbour that was glued to it. The cap keeps the time linear.
MAX_PASSES = 6


@dataclass(frozen=True)
class Redacted:
    text: str
    kinds: tuple[str, ...]


def redact(text: str) -> Redacted:
    """Return the text with each secret replaced by `[redacted:KIND]`, and one kind per secret removed."""
    kinds: list[str] = []
    for _ in range(MAX_PASSES):
        by_name = _BY_NAME if HINT.search(text.lower()) else ()
        spans = _merged([span for detect in (*_BY_SHAPE_OR_PLACE, *by_name, *_BY_LOOKS) for span in detect(text)])
        if not spans:
            break
        text = _replaced(text, spans)
        kinds += [span.kind for span in spans]
    return Redacted(text, tuple(kinds))


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def _replaced(text: str, spans: list[Span]) -> str:
    pieces, position = [], 0
    for span in spans:
        pieces += [text[position : span.start], marker(span.kind)]
        position = span.end
    return "".join([*pieces, text[position:]])
