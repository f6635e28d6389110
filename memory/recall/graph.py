"""Builds a bounded piece of the graph on demand: memories, the entities that they name, and their edges."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from django.db.models import Q

from memory.core.vocabulary import MemoryType, Relation, Status
from memory.history.state import edge_id
from memory.index.entities import EntityKind, entities_in
from memory.models import Edge, Memory
from memory.recall.listing import newest_active
from memory.recall.references import References
from memory.scopes.resolve import View

if TYPE_CHECKING:
    from networkx import MultiDiGraph

    Graph = MultiDiGraph[str]

ENTITY = "entity:"
FOLLOWS = "follows"
LABEL_CHARS = 120
MAX_LINKED = 200
MIN_CLUSTER = 3
CLUSTER_NAMES = 4
_LOWER_CASE = re.compile(r"(?<= )[a-z]+(?=[ ,]|\.?$|\. )")


def projection(view: View, seeds: Sequence[Memory]) -> "Graph":
    """Build the graph of the seeds, and the active memories in view that one explicit edge joins to them."""
    import networkx  # Only graph questions pay for its 12 MB.

    graph: Graph = networkx.MultiDiGraph()
    ids = [seed.id for seed in seeds]
    touching = Edge.objects.filter(Q(memory__in=seeds) | Q(target__in=ids))
    edges = list(touching.values_list("memory__id", "relation", "target")[: len(seeds) + MAX_LINKED])
    others = {end for start, _, target in edges for end in (start, target)} - set(ids)
    linked = [
        memory
        for memory in References(view).served(Memory.objects.filter(id__in=others).order_by("row"))
        if memory.scope_id in view.scopes and memory.status == Status.ACTIVE
    ]
    in_lower_case = Counter(word for memory in (*seeds, *linked) for word in set(_LOWER_CASE.findall(memory.content)))
    for memory in (*seeds, *linked):
        memory.scope = view.scopes[memory.scope_id]
        graph.add_node(memory.id, memory=memory)
        for entity in entities_in(memory.content):
            if ENTITY + entity.key not in graph:
                graph.add_node(ENTITY + entity.key, entity=entity)
            graph.add_edge(memory.id, ENTITY + entity.key, Relation.ABOUT.value)
    # A word that more of these memories write in lower case is no name, though some gave it a capital.
    names = [node for node in graph if node.startswith(ENTITY) and graph.nodes[node]["entity"].kind == EntityKind.NAME]
    graph.remove_nodes_from([node for node in names if in_lower_case[node.removeprefix(ENTITY)] > graph.degree(node)])
    for start, relation, end in edges:
        if start in graph and end in graph:
            graph.add_edge(start, end, relation)
    episodes = sorted((seed for seed in seeds if seed.type == MemoryType.EPISODE), key=lambda seed: seed.row)
    for earlier, later in pairwise(episodes):
        if later.row == earlier.row + 1 and (earlier.scope_id, earlier.source) == (later.scope_id, later.source):
            graph.add_edge(later.id, earlier.id, FOLLOWS)
    return graph


def overview(view: View, *, limit: int, with_clusters: bool = True) -> dict[str, Any]:
    """Return the graph of the newest memories in view, as JSON."""
    newest = newest_active(view, limit + 1)
    graph = projection(view, newest[:limit])
    result = as_json(graph)
    if with_clusters and (found := clusters(graph)):
        result["clusters"] = found
    if not newest:
        result["note"] = f"No memories are stored in {view.name} yet."
    elif len(newest) > limit:
        result["note"] = f"Shows the newest {limit} memories and those linked to them."
    return result


def clusters(graph: "Graph") -> list[dict[str, list[str]]]:
    """Group the memories that name the same things, largest group first, each with the things that it names most."""
    import networkx

    joined = networkx.Graph(graph)
    found = []
    for community in networkx.community.louvain_communities(joined, seed=0) if joined.number_of_edges() else ():
        entities = sorted(node for node in community if node.startswith(ENTITY))
        if len(memories := sorted(community.difference(entities))) >= MIN_CLUSTER:
            most_named = sorted(entities, key=lambda node: -joined.degree[node])[:CLUSTER_NAMES]
            found.append({"names": [graph.nodes[node]["entity"].name for node in most_named], "memories": memories})
    return sorted(found, key=lambda cluster: (-len(cluster["memories"]), cluster["names"]))


def as_json(graph: "Graph") -> dict[str, Any]:
    """Convert a graph to JSON. An entity is shown only where it joins two memories."""
    graph.remove_nodes_from([node for node, degree in graph.degree() if node.startswith(ENTITY) and degree < 2])
    return {
        "nodes": [_node(node, data) for node, data in graph.nodes(data=True)],
        "edges": [
            {"id": edge_id(start, relation, end), "from": start, "to": end, "relation": relation}
            for start, end, relation in graph.edges(keys=True)
        ],
    }


def _node(node: str, data: dict[str, Any]) -> dict[str, str]:
    if entity := data.get("entity"):
        return {"id": node, "kind": "entity", "type": entity.kind, "label": entity.name}
    memory = data["memory"]
    label = memory.content if len(memory.content) <= LABEL_CHARS else f"{memory.content[: LABEL_CHARS - 1]}…"
    return {"id": node, "kind": "memory", "type": memory.type, "label": label, "scope": memory.scope.name}
