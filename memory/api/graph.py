"""Serves the REST routes for the graph of memories and entities."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Router, Schema

from memory.api.common import caller_of
from memory.api.shapes import MemoryOut, memories_out
from memory.recall import connections
from memory.recall.graph import overview
from memory.recall.neighbourhood import NEIGHBOURS, neighbourhood
from memory.scopes.resolve import view_for
from memory.validation import checked_text

router = Router()

MAX_DRAWN = 5000


class GraphNode(Schema):
    id: str
    kind: Literal["memory", "entity"]
    type: str
    label: str
    scope: str = ""


class GraphEdge(Schema):
    id: str
    start: str = Field(validation_alias="from")
    end: str = Field(validation_alias="to")
    relation: str


class GraphOut(Schema):
    nodes: list[GraphNode]
    edges: list[GraphEdge]
    note: str = ""
    left_out: list[str] = Field([], description="Around a node: the ids that a higher `limit` would bring.")


class Cluster(Schema):
    names: list[str]
    memories: list[str]


class PathOut(Schema):
    names: list[str]
    memories: list[MemoryOut]


@router.get("", response=GraphOut)
def get_graph(request: HttpRequest, scope: str = "", limit: int = 300) -> dict[str, Any]:
    """Return the newest memories, up to 5,000, with the entities that they share."""
    return overview(view_for(caller_of(request), scope), limit=min(max(limit, 1), MAX_DRAWN), with_clusters=False)


@router.get("/around", response=GraphOut)
def expand_node(request: HttpRequest, node: str, scope: str = "", limit: int = NEIGHBOURS) -> dict[str, Any]:
    """Return one node and its neighbours, however old they are."""
    return neighbourhood(view_for(caller_of(request), scope), node, limit=min(max(limit, 1), MAX_DRAWN))


@router.get("/clusters", response=list[Cluster])
def get_clusters(request: HttpRequest, scope: str = "", limit: int = 1000) -> Any:
    """Group the newest memories by the things that they name."""
    return overview(view_for(caller_of(request), scope), limit=min(max(limit, 1), MAX_DRAWN)).get("clusters", [])


@router.get("/path", response=PathOut)
def get_path(request: HttpRequest, start: str, end: str, scope: str = "") -> dict[str, Any]:
    """Return the notes that lead from one named thing to another, or none."""
    view = view_for(caller_of(request), scope)
    path = connections.path(view, checked_text(start, field="start"), checked_text(end, field="end"))
    return {"names": path.names if path else [], "memories": memories_out(path.memories if path else [])}
