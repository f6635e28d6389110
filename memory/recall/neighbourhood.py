"""Finds what lies around one node of the graph."""

from typing import Any

from memory.core.errors import NotFound
from memory.index.entities import entities_in
from memory.models import Memory
from memory.recall.about import about
from memory.recall.graph import ENTITY, as_json, projection
from memory.scopes.resolve import View
from memory.validation import checked_text

NEIGHBOURS = 40
ENTITIES_FOLLOWED = 4


def neighbourhood(view: View, node: str) -> dict[str, Any]:
    """Return the graph around a node.

    For an entity, that is the memories about it. For a memory, it is its links and the memories about what it names.
    """
    node = checked_text(node, field="node")
    if node.startswith(ENTITY):
        seeds, subjects = [], [node.removeprefix(ENTITY)]
    elif (memory := Memory.objects.filter(id=node).first()) and memory.scope_id in view.scopes:
        seeds, subjects = [memory], [entity.name for entity in entities_in(memory.content)[:ENTITIES_FOLLOWED]]
    else:
        raise NotFound(f"`node` is not a memory or an entity in {view.name}.", "Use an id from `/graph`.")
    for subject in subjects:
        seeds += about(view=view, subject=subject, k=NEIGHBOURS // len(subjects)).memories
    return as_json(projection(view, list(dict.fromkeys(seeds))))
