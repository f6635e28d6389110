"""Loads memories on the hot paths, where the ORM's query building and converters would be a third of the time."""

import json
from collections.abc import Collection
from datetime import UTC, datetime

from django.db import DEFAULT_DB_ALIAS

from memory.db.bulk import fetch_among
from memory.models import Memory

# `attributes` is left deferred, so it loads only if something reads it.
_NAMES = [field.attname for field in Memory._meta.concrete_fields if field.name != "attributes"]


def memories_at(rows: Collection[int]) -> list[Memory]:
    return _memories("row", rows)


def memories_with_ids(ids: Collection[str]) -> list[Memory]:
    return _memories("id", ids)


def _memories(key: str, wanted: Collection[object]) -> list[Memory]:
    memories = []
    for values in fetch_among(Memory, ", ".join(_NAMES), key, wanted) if wanted else ():
        aware = [value.replace(tzinfo=UTC) if isinstance(value, datetime) else value for value in values]
        memory = Memory.from_db(DEFAULT_DB_ALIAS, _NAMES, aware)
        memory.heads = json.loads(memory.heads)
        memories.append(memory)
    return memories
