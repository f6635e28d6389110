"""Makes a retried write happen once."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.utils import timezone

from mcp_bridge.models import Receipt
from memory.core import identity
from memory.core.caller import Caller
from memory.db.bulk import fetch_among, insert_rows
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
        if stored := fetch_among(Receipt, "reply", "key", [key]):
            return json.loads(stored[0][0])
        reply = write()
        kept = {name: reply[name] for name in reply if name not in _QUOTES_MEMORIES}
        insert_rows(Receipt, [{"key": key, "reply": kept, "created_at": timezone.now()}])
        return reply


def drop_expired() -> None:
    if (expired := Receipt.objects.filter(created_at__lt=timezone.now() - LIFETIME)).exists():
        with writing():
            expired.delete()
