"""Finds what lies around one node of the graph."""

from typing import Any

from memory.core.errors import NotFound
from memory.core.limits import MAX_RESULTS
from memory.core.vocabulary import Status
from memory.db.bulk import fetch_among
from memory.index.catalog import Filter
from memory.index.entities import entities_in, entity_key
from memory.models import Memory
from memory.recall.about import about
from memory.recall.connections import rows_naming
from memory.recall.graph import ENTITY, as_json, projection
from memory.recall.references import References
from memory.recall.rows import memories_at
from memory.scopes.resolve import View
from memory.validation import checked_text

NEIGHBOURS = 40
ENTITIES_FOLLOWED = 4


def neighbourhood(view: View, node: str, *, limit: int = NEIGHBOURS) -> dict[str, Any]:
    """Return the graph around a node, and the ids of the memories that `limit` left out of it.

    For an entity, that is the memories about it. For a memory, it is its links and the memories about what it names.
    """
    node = checked_text(node, field="node")
    if node.startswith(ENTITY):
        seeds, subjects = [], [node.removeprefix(ENTITY)]
    elif (memory := Memory.objects.filter(id=node).first()) and memory.scope_id in view.scopes:
        seeds = [] if memory.status == Status.FORGOTTEN else [memory]
        subjects = [entity.name for entity in entities_in(memory.content)[:ENTITIES_FOLLOWED]]
    else:
        raise NotFound(f"`node` is not a memory or an entity in {view.name}.", "Use an id from `/graph`.")
    beyond, share = set[int](), max(limit // (len(subjects) or 1), 1)
    for subject in subjects:
        rows = _rows_about(view, subject)
        seeds += References(view).served(memories_at(rows[:share]))
        beyond.update(rows[share:])
    graph = projection(view, list(dict.fromkeys(seeds)))
    left_out = [memory_id for (memory_id,) in fetch_among(Memory, "id", "row", beyond) if memory_id not in graph]
    return {**as_json(graph), "left_out": sorted(left_out)}


def _rows_about(view: View, subject: str) -> list[int]:
    """Return the best memories about a subject, and then all the others that name it, newest first."""
    best = [memory.row for memory in about(view=view, subject=subject, k=MAX_RESULTS).memories]
    [naming] = rows_naming([entity_key(subject)], Filter(view.scopes))
    return list(dict.fromkeys([*best, *sorted(naming, reverse=True)]))
