"""Removes secrets from text before anything stores, logs or embeds it."""

from memory.redaction.removals import counting_removals, note_removal, reports_removals
from memory.redaction.text import Redacted, redact
from memory.redaction.values import redact_value

__all__ = ["Redacted", "counting_removals", "note_removal", "redact", "redact_value", "reports_removals"]
