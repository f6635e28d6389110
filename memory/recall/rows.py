"""Loads a search's finalists. The ORM's query building and per-field converters would be a third of a search."""

import json
from collections.abc import Collection
from datetime import UTC, datetime

from django.db import DEFAULT_DB_ALIAS

from memory.database import fetch
from memory.models import Memory

# `attributes` is left deferred, so it loads only if something reads it.
_NAMES = [field.attname for field in Memory._meta.concrete_fields if field.name != "attributes"]
_SELECT = f"SELECT {', '.join(_NAMES)} FROM {Memory._meta.db_table} WHERE row IN (SELECT value FROM json_each(%s))"


def memories_at(rows: Collection[int]) -> list[Memory]:
    memories = []
    for values in fetch(_SELECT, [json.dumps(list(rows))]):
        aware = [value.replace(tzinfo=UTC) if isinstance(value, datetime) else value for value in values]
        memory = Memory.from_db(DEFAULT_DB_ALIAS, _NAMES, aware)
        memory.heads = json.loads(memory.heads)
        memories.append(memory)
    return memories
