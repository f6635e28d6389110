"""Serves the REST routes for the graph of memories and entities."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Router, Schema

from memory.api.common import caller_of
from memory.recall.graph import overview
from memory.recall.neighbourhood import neighbourhood
from memory.scopes.resolve import view_for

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


@router.get("", response=GraphOut)
def get_graph(request: HttpRequest, scope: str = "", limit: int = 300) -> dict[str, Any]:
    """Return the newest memories, up to 5,000, with the entities that they share."""
    return overview(view_for(caller_of(request), scope), limit=min(max(limit, 1), MAX_DRAWN))


@router.get("/around", response=GraphOut)
def expand_node(request: HttpRequest, node: str, scope: str = "") -> dict[str, Any]:
    """Return one node and its neighbours, however old they are."""
    return neighbourhood(view_for(caller_of(request), scope), node)
