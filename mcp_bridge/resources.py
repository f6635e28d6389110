"""The read-only JSON resources under `helix://`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memory import health
from memory.caller import Caller
from memory.errors import NotFound
from memory.recall import graph
from memory.scopes.resolve import view_for
from strands import live

SCHEME = "helix://"
GRAPH_MEMORIES = 60


@dataclass(frozen=True)
class Resource:
    description: str
    read: Callable[[Caller, str], dict[str, Any]]  # Takes the caller and a scope, which may be empty.


RESOURCES = {
    "graph": Resource(
        "The newest memories in scope, the entities that they share, and the edges between them.",
        lambda caller, scope: graph.overview(view_for(caller, scope), limit=GRAPH_MEMORIES),
    ),
    "strand/manifest": Resource(
        "The strand's schema, embedding space, counts and version.",
        lambda caller, scope: health.manifest(view_for(caller, scope)),
    ),
}


def read_resource(caller: Caller, name: str, scope: str = "") -> dict[str, Any]:
    if name not in RESOURCES:
        raise NotFound("There is no such resource.", f"There are {', '.join(SCHEME + each for each in RESOURCES)}.")
    live.require_ready()
    return RESOURCES[name].read(caller, scope)
