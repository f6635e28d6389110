"""Chooses the memories that a prompt gets unasked."""

from memory.models import Memory
from memory.recall.search import search
from memory.scopes.resolve import View

RESULTS = 3
QUERY_CHARS = 1000
# Nobody asked for these memories, so they must fit far better than a search result has to.
CLEAR_MATCH = 0.8


def memories_for(view: View, prompt: str) -> list[Memory]:
    """Return the memories that clearly bear on a prompt, best first."""
    hits = search(view=view, query=prompt[:QUERY_CHARS], k=RESULTS).hits
    return [hit.memory for hit in hits if hit.score.match >= CLEAR_MATCH]
