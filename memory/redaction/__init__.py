"""Removes secrets from text before anything stores, logs or embeds it."""

from memory.redaction.text import Redacted, redact
from memory.redaction.values import redact_value

__all__ = ["Redacted", "redact", "redact_value"]
