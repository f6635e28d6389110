"""Reads the knowledge graph of the reference MCP memory server."""

from collections.abc import Iterator

from memory.core.limits import MAX_LABEL_CHARS
from memory.importers.dates import date_or_none
from memory.importers.formats.graph import about, entity, relation
from memory.importers.json_objects import Object, sequence, string
from memory.importers.records import Fact, Record, Skipped
from memory.importers.splitting import shorten


def recognises(entry: Object) -> bool:
    return "entityType" in entry or "relationType" in entry or (entry.get("type") == "entity" and "name" in entry)


def read(entry: Object, where: str) -> Iterator[Record]:
    origin = Fact("", "mcp-memory", said_at=date_or_none(entry.get("createdAt")), by_user=False, where=where)
    name, start, end = (shorten(string(entry.get(field)), MAX_LABEL_CHARS) for field in ("name", "from", "to"))
    if name:
        yield entity(origin, name, string(entry.get("entityType")))
        observations = entry.get("observations")
        for observation in [observations] if string(observations) else sequence(observations):
            if string(observation):
                yield from about(origin, name, f"{name}: {string(observation)}")
            else:
                yield Skipped('a member of "observations" is not text', where, problem=True)
    elif start and end:
        yield from relation(origin, start, string(entry.get("relationType")), end)
    else:
        yield Skipped('an entity needs "name", and a relation needs "from" and "to"', where, problem=True)
