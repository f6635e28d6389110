"""Makes a retried write happen once."""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.utils import timezone

from mcp_bridge.models import Receipt
from memory.core import identity
from memory.core.caller import Caller
from memory.db.transactions import writing
from memory.index import cache

LIFETIME = timedelta(hours=1)
_QUOTES_MEMORIES = ("similar", "candidates")


def once(caller: Caller, retry_key: str, write: Callable[[], Any]) -> Any:
    """Run a write once for each retry key. The receipt commits with the write, so a crash keeps both or neither."""
    # With the limit, so that a token cannot ask for the reply that a wider one of the same agent got.
    key = hashlib.sha256(
        f"{identity.own().device} {caller.agent} {caller.scopes} {retry_key}".encode(errors="replace")
    ).hexdigest()
    cache.get()  # Loaded inside a transaction, it would have to be thrown away again.
    with writing():
        if receipt := Receipt.objects.filter(key=key).first():
            return receipt.reply
        reply = write()
        Receipt.objects.create(key=key, reply={name: reply[name] for name in reply if name not in _QUOTES_MEMORIES})
        return reply


def drop_expired() -> None:
    if (expired := Receipt.objects.filter(created_at__lt=timezone.now() - LIFETIME)).exists():
        with writing():
            expired.delete()
