"""Serves the REST routes that search and rebuild the index."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema

from memory.api.common import caller_of
from memory.api.shapes import MemoryOut, memories_out
from memory.core.vocabulary import MemoryType
from memory.index import rebuild, space
from memory.recall.search import search
from memory.recall.work import with_work
from memory.scopes.reading import view_for_reading
from memory.validation import parse_moment

router = Router()


class SearchIn(Schema):
    query: str
    scope: str = ""
    k: int = 10
    types: list[MemoryType] = []
    as_of: str = ""


class ScoreOut(Schema):
    """Breaks a score into parts that add up to `total`."""

    meaning: float
    keywords: float
    subject: float
    graph: float
    standing: float
    outdated: float
    total: float


class Result(MemoryOut):
    score: ScoreOut


class SearchOut(Schema):
    scope: str
    memories: list[Result]
    notice: str


@router.post("/search", response=SearchOut)
def search_memories(request: HttpRequest, body: SearchIn) -> dict[str, Any]:
    """Return what `memory_search` finds, before any budget, with the parts of each score."""
    view = view_for_reading(caller_of(request), body.scope)
    as_of = parse_moment(body.as_of, field="as_of") if body.as_of else None
    recall = search(view=view, query=body.query, k=body.k, types=body.types, as_of=as_of, by_time=True)
    if not as_of:
        recall = with_work(recall, view, body.query, body.k, body.types)
    shown = memories_out([hit.memory for hit in recall.hits])
    results = [{**memory, "score": hit.score} for memory, hit in zip(shown, recall.hits, strict=True)]
    return {"scope": view.name, "memories": results, "notice": " ".join(recall.notices)}


@router.post("/index/rebuild", response={204: None})
def rebuild_index(request: HttpRequest, change_model: bool = False) -> None:
    """Build both indexes again from the text, in the background. `change_model` moves a team to this home's model."""
    if change_model:
        space.adopt_own()
    rebuild.restart_all()
