"""Follows notes through the things that they name: one step beyond a subject, or from one thing to another."""

import math
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memory.index import cache, damage, keywords
from memory.index.analysis import ENTITY_PREFIX
from memory.index.catalog import Filter, Kind, keep_visible
from memory.index.entities import entities_in, entity_key
from memory.index.terms import index_terms
from memory.models import Memory
from memory.recall.by_keyword import partitions_for
from memory.recall.graph import ENTITY, FOLLOWS, projection
from memory.recall.rows import memories_at
from memory.scopes.resolve import View

if TYPE_CHECKING:
    from memory.recall.graph import Graph

HUB = 20  # A thing that more notes name joins everything, and so explains nothing.
MAX_FETCHED = 5000
MAX_FOLLOWED = 60
MAX_NEIGHBOURS = 150


@dataclass(frozen=True)
class Step:
    start: str  # The id of the memory that it leads from.
    via: str
    memory: Memory


@dataclass(frozen=True)
class Path:
    names: list[str]
    memories: list[Memory]


def rows_naming(keys: Sequence[str], wanted: Filter, *, limit: int = MAX_FETCHED) -> list[list[int]]:
    """Return, for each entity, the rows that name it."""
    terms = [ENTITY_PREFIX + "".join(key.split()) for key in keys]
    with damage.watching(damage.Part.KEYWORDS):
        mask = cache.get().catalog.visible(wanted)
        found = keywords.rows_with_each(terms, partitions_for(wanted), limit=limit)
        return [keep_visible(rows, mask).tolist() for rows in found]
    return [[] for _ in keys]


def neighbours(view: View, memories: Sequence[Memory]) -> list[Memory]:
    """Return the other notes that name what these notes name, those of the rarest things first."""
    keys = dict.fromkeys(entity.key for each in memories if not each.path for entity in entities_in(each.content))
    naming = sorted(rows_naming(list(keys)[:MAX_FOLLOWED], _notes_of(view)), key=len)
    own = {memory.row for memory in memories}
    rows = dict.fromkeys(row for rows in naming if len(rows) <= HUB for row in rows if row not in own)
    return _loaded(view, list(rows)[:MAX_NEIGHBOURS])


def second_steps(graph: "Graph", starts: Sequence[Memory], known: Container[str]) -> list[Step]:
    """Rank the notes one thing away from the starts. The rarer the things that they share, the closer they are."""
    import networkx

    joined, closeness, steps = networkx.Graph(graph), dict[str, float](), dict[str, Step]()
    for start in (start.id for start in starts if not start.path):
        shared = {
            other: thing
            for thing in sorted(joined[start], key=lambda node: -joined.degree[node])
            if thing.startswith(ENTITY) and joined.degree[thing] <= HUB
            for other in joined[thing]
            if other not in known and not graph.nodes[other]["memory"].path
        }
        for _, other, share in networkx.resource_allocation_index(joined, [(start, other) for other in shared]):
            closeness[other] = closeness.get(other, 0.0) + share
            steps.setdefault(
                other, Step(start, graph.nodes[shared[other]]["entity"].name, graph.nodes[other]["memory"])
            )
    return [
        steps[other] for other in sorted(closeness, key=lambda other: (-closeness[other], -steps[other].memory.row))
    ]


def path(view: View, start: str, end: str) -> Path | None:
    """Find the shortest chain of notes from one thing to another, by shared things and explicit links.

    It looks two notes out from each end, and prefers rare things to common ones.
    """
    import networkx

    first, last = _notes_mentioning(view, start), _notes_mentioning(view, end)
    if not (first and last) or entity_key(start) == entity_key(end):
        return None
    graph = projection(view, list(dict.fromkeys([*first, *last, *neighbours(view, first), *neighbours(view, last)])))
    joined: networkx.Graph[str] = networkx.Graph()
    for one, other, relation in graph.edges(keys=True):
        if relation != FOLLOWS:
            joined.add_edge(one, other, weight=math.log(2 + graph.degree(other)))
    for terminal, memories in (("start", first), ("end", last)):
        joined.add_edges_from(((terminal, memory.id) for memory in memories), weight=0)
    try:
        nodes = [graph.nodes[node] for node in networkx.shortest_path(joined, "start", "end", weight="weight")[1:-1]]
    except networkx.NetworkXNoPath:
        return None
    between = [node["entity"].name for node in nodes if "entity" in node]
    return Path([start, *between, end], [node["memory"] for node in nodes if "memory" in node])


def _notes_mentioning(view: View, name: str) -> list[Memory]:
    """Go by the name's words, since one that opens a sentence is not always known for an entity."""
    wanted = _notes_of(view)
    with damage.watching(damage.Part.KEYWORDS):
        if terms := sorted(index_terms(name)):
            rows = keywords.rows_with(terms, partitions_for(wanted), limit=MAX_FETCHED)
            return _loaded(view, keep_visible(rows, cache.get().catalog.visible(wanted))[:HUB].tolist())
    return []


def _notes_of(view: View) -> Filter:
    return Filter(view.scopes, kinds=[Kind.NOTE])


def _loaded(view: View, rows: Iterable[int]) -> list[Memory]:
    return sorted(filter(_notes_of(view).admits, memories_at(list(rows))), key=lambda memory: memory.row)
