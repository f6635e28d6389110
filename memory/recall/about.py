"""Gathers everything known about one subject, and what it is connected to."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memory.core.limits import MAX_RESULTS
from memory.index import cache, damage, keywords
from memory.index.analysis import ENTITY_PREFIX
from memory.index.catalog import Filter, keep_visible
from memory.index.entities import entity_key
from memory.models import Memory
from memory.recall.by_keyword import partitions_for
from memory.recall.cards import Card
from memory.recall.graph import ENTITY, FOLLOWS, LABEL_CHARS, projection
from memory.recall.search import search
from memory.scopes.resolve import View
from memory.validation import checked_text

if TYPE_CHECKING:
    from memory.recall.graph import Graph

MAX_RELATED = 12
# With no entity of that name, a memory must hold most of the subject's words or mean much the same.
MIN_COVERAGE = 0.6
MIN_COSINE = 0.45


@dataclass(frozen=True)
class About:
    memories: list[Memory]
    related: list[Card]
    notices: list[str]


def about(*, view: View, subject: str, k: int) -> About:
    key, k = entity_key(checked_text(subject, field="subject")), min(max(k, 1), MAX_RESULTS)
    recall = search(view=view, query=subject, k=MAX_RESULTS, field="subject")
    naming = _rows_naming(view, key)
    ranked = [hit for hit in recall.hits if hit.memory.row in naming or hit.score.coverage >= 0.99]
    if not ranked:
        ranked = [hit for hit in recall.hits if hit.score.coverage >= MIN_COVERAGE or hit.score.cosine >= MIN_COSINE]
    memories = [hit.memory for hit in ranked]
    if not memories:
        return About([], [], recall.notices or ["Nothing is stored about this."])
    graph = projection(view, memories)
    shown = memories[:k]
    related = [*_linked_memories(graph, shown), *_fellow_entities(graph, memories, key)]
    return About(shown, related[:MAX_RELATED], recall.notices)


def _rows_naming(view: View, key: str) -> set[int]:
    wanted = Filter(view.scopes)
    with damage.watching(damage.Part.KEYWORDS):
        if len(key.split()) == 1:
            rows = keywords.rows_with([ENTITY_PREFIX + key], partitions_for(wanted), limit=10_000)
            return set(keep_visible(rows, cache.get().catalog.visible(wanted)).tolist())
    return set()


def _linked_memories(graph: "Graph", shown: list[Memory]) -> list[Card]:
    ids = [memory.id for memory in shown]
    edges = dict.fromkeys([*graph.out_edges(ids, keys=True), *graph.in_edges(ids, keys=True)])
    related = []
    for start, end, relation in edges:
        if not end.startswith(ENTITY) and relation != FOLLOWS:
            other = graph.nodes[end if start in ids else start]["memory"]
            summary = {"id": other.id, "content": other.content[:LABEL_CHARS], "source": other.source}
            related.append({**summary, "relation": relation, "from": start, "to": end})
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
