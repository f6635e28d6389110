"""Finds the old texts to show beside a memory that the judge let replace them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from memory.core.caller import HELIX
from memory.core.vocabulary import Relation, Status
from memory.db.raw import fetch
from memory.models import Edge, Memory

SHOWN_CHARS = 240
# Long enough for a wrong call to be noticed. After that the old text is only a cost.
SHOWN_FOR = timedelta(days=14)


def abridged(text: str) -> str:
    return f"{text[:SHOWN_CHARS]}…" if len(text) > SHOWN_CHARS else text


def replaced_by(memories: Sequence[Memory]) -> dict[str, list[dict[str, str]]]:
    """Return, by id, the memories that each recently changed one replaced without being asked to."""
    since = timezone.now() - SHOWN_FOR
    recent = {memory.row: memory for memory in memories if memory.updated_at >= since}
    found = defaultdict(list)
    # The empty suffixes keep the planner on the few edges of these memories.
    query = (
        f"SELECT edge.memory_id, old.id, old.content, old.scope_id FROM {Edge._meta.db_table} edge"
        f" JOIN {Memory._meta.db_table} old ON old.id = edge.target WHERE edge.relation || '' = %s AND edge.agent = %s"
        f" AND old.status || '' = %s AND edge.memory_id IN ({','.join(['%s'] * len(recent))}) ORDER BY edge.id"
    )
    rows = fetch(query, [Relation.SUPERSEDES.value, HELIX, Status.SUPERSEDED.value, *recent]) if recent else []
    for row, old_id, content, scope in rows:
        if scope == recent[row].scope_id:
            found[recent[row].id].append({"id": old_id, "content": abridged(content)})
    return found
