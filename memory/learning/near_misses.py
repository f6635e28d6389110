"""Re-examines a slice that the gate only just dropped, in case it corrects a stored memory."""

from memory.core.caller import Caller
from memory.core.vocabulary import MemoryType
from memory.embedding import selection
from memory.extraction import Statement, extract
from memory.judge import Verdict, compare_words
from memory.recall.search import search
from memory.redaction import redact
from memory.scopes.resolve import View, view_for

MAX_CHARS = 300
LENIENCY = 2.0  # In the gate's log-odds.
COMPARED = 3


def corrections_in(text: str, caller: Caller, scope: str) -> list[Statement]:
    """Return the statements in a dropped slice that correct a stored memory.

    Dropping one would leave the old fact unquestioned. It may be chatter, so it is only flagged.
    """
    embedder = selection.current()
    if len(text) > MAX_CHARS or not embedder.is_quick:
        return []
    statements = extract(text, embedder, leniency=LENIENCY).statements
    return [statement for statement in statements if _corrects_one(statement, view_for(caller, scope))]


def _corrects_one(statement: Statement, view: View) -> bool:
    if statement.type == MemoryType.EPISODE or redact(statement.content).kinds:
        return False
    near = [hit.memory for hit in search(view=view.without_global(), query=statement.content, k=COMPARED).hits]
    return any(
        compare_words(memory.content, statement.content).verdict is Verdict.CONFLICT
        for memory in near
        if memory.type != MemoryType.EPISODE
    )
