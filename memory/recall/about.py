"""Gathers everything known about one subject, and what it is connected to."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memory.core.limits import MAX_RESULTS
from memory.index.catalog import Filter
from memory.index.entities import entity_key
from memory.models import Memory
from memory.recall import connections
from memory.recall.cards import Card
from memory.recall.graph import ENTITY, FOLLOWS, LABEL_CHARS, projection
from memory.recall.search import search
from memory.scopes.resolve import View
from memory.validation import checked_text

if TYPE_CHECKING:
    from memory.recall.graph import Graph

MAX_RELATED = 12
MAX_SECOND_STEPS = 4
MAX_NAMING = 10_000
SHARES = "shares_entity"
_TWO_THINGS = re.compile(r"(?:between |from )?(\S{1,80}) (?:and|to|->|→) (\S{1,80})", re.IGNORECASE)
# With no entity of that name, a memory must hold most of the subject's words or mean much the same.
MIN_COVERAGE = 0.6
MIN_COSINE = 0.45


@dataclass(frozen=True)
class About:
    memories: list[Memory]
    related: list[Card]
    notices: list[str]


def about(*, view: View, subject: str, k: int) -> About:
    """Gather what is known about a subject. Two things, as in "Stripe and Marisol", get the notes that join them."""
    key, k = entity_key(checked_text(subject, field="subject")), min(max(k, 1), MAX_RESULTS)
    if (pair := _TWO_THINGS.fullmatch(" ".join(subject.split()))) and (
        path := connections.path(view, pair[1], pair[2])
    ):
        return About(path.memories[:k], [], [f"These join them: {' → '.join(path.names)}."])
    recall = search(view=view, query=subject, k=MAX_RESULTS, field="subject")
    naming = set(connections.rows_naming([key], Filter(view.scopes), limit=MAX_NAMING)[0])
    ranked = [hit for hit in recall.hits if hit.memory.row in naming or hit.score.coverage >= 0.99]
    if not ranked:
        ranked = [hit for hit in recall.hits if hit.score.coverage >= MIN_COVERAGE or hit.score.cosine >= MIN_COSINE]
    memories = [hit.memory for hit in ranked]
    if not memories:
        return About([], [], recall.notices or ["Nothing is stored about this."])
    shown = memories[:k]
    graph = projection(view, [*memories, *connections.neighbours(view, shown)])
    linked = _linked_memories(graph, shown)
    known = {*(memory.id for memory in memories), *(card["id"] for card in linked)}
    related = [*linked, *_second_step(graph, shown, known), *_fellow_entities(graph, memories, key)]
    return About(shown, related[:MAX_RELATED], recall.notices)


def _second_step(graph: "Graph", shown: list[Memory], known: set[str]) -> list[Card]:
    """Return the notes that name what the subject's memories name, such as the owner of the service that calls it."""
    return [
        {**_summary(step.memory), "relation": SHARES, "from": step.start, "to": step.memory.id, "via": step.via}
        for step in connections.second_steps(graph, shown, known)[:MAX_SECOND_STEPS]
    ]


def _summary(memory: Memory) -> Card:
    return {"id": memory.id, "content": memory.content[:LABEL_CHARS], "source": memory.source}


def _linked_memories(graph: "Graph", shown: list[Memory]) -> list[Card]:
    ids = [memory.id for memory in shown]
    edges = dict.fromkeys([*graph.out_edges(ids, keys=True), *graph.in_edges(ids, keys=True)])
    related = []
    for start, end, relation in edges:
        if not end.startswith(ENTITY) and relation != FOLLOWS:
            other = graph.nodes[end if start in ids else start]["memory"]
            related.append({**_summary(other), "relation": relation, "from": start, "to": end})
    return related


def _fellow_entities(graph: "Graph", memories: list[Memory], key: str) -> list[Card]:
    """Return the entities that the subject's memories also name, the most often named first."""
    named = Counter(
        node
        for memory in memories
        for node in graph.successors(memory.id)
        if node.startswith(ENTITY) and node != ENTITY + key
    )
    return [
        {"name": graph.nodes[node]["entity"].name, "kind": graph.nodes[node]["entity"].kind, "memories": count}
        for node, count in named.most_common(MAX_RELATED)
    ]
