"""Lists the read-only JSON resources under `helix://`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from mcp_bridge.activity import journal, refusals
from mcp_bridge.resources import installation, own_activity, routing, shapes
from memory.core.caller import Caller
from memory.core.errors import NotFound
from memory.diagnostics import health
from memory.recall import graph
from memory.scopes.resolve import view_for
from strands import live

SCHEME = "helix://"
GRAPH_MEMORIES = 60


@dataclass(frozen=True)
class Resource:
    description: str
    route: str  # Its REST route, under `/api/v1/memory/`.
    shape: type
    read: Callable[[Caller, str], Mapping[str, Any]]  # Takes the caller and a scope, which may be empty.
    ids_in: Callable[[Mapping[str, Any]], list[str]] = lambda _: []  # The memories that a reply shows.


RESOURCES = {
    "graph": Resource(
        "The newest memories in scope, the entities that they share, and the edges between them.",
        "graph",
        shapes.GraphResource,
        lambda caller, scope: graph.overview(view_for(caller, scope), limit=GRAPH_MEMORIES),
        lambda found: [node["id"] for node in found["nodes"]],
    ),
    "strand/manifest": Resource(
        "The strand's schema, embedding space, counts and version.",
        "manifest",
        shapes.ManifestResource,
        lambda caller, scope: health.manifest(view_for(caller, scope)),
    ),
    "tools": Resource(
        "The tools, their inputs, and which of them this caller may use.",
        "tools",
        shapes.ToolsResource,
        lambda caller, _: routing.tools(caller),
    ),
    "sessions": Resource(
        "The agents that have connected, and when each was first and last seen.",
        "sessions",
        shapes.SessionsResource,
        lambda *_: installation.sessions(),
    ),
    "models": Resource(
        "The embedding, judge and chat models that are usable now.",
        "models",
        shapes.ModelsResource,
        lambda *_: installation.models(),
    ),
    "routing-guide": Resource(
        "Which tool suits which intent.", "routing-guide", shapes.RoutingResource, lambda *_: routing.guide()
    ),
    "context-budgets": Resource(
        "The default size and detail of recall for each agent.",
        "context-budgets",
        shapes.BudgetsResource,
        lambda caller, _: installation.context_budgets(caller),
    ),
    "my-memory": Resource(
        "What this agent has saved here, by type. Read it before writing, to avoid duplicates.",
        "categories",
        shapes.CategoriesResource,
        own_activity.categories,
        lambda found: [key for category in found["categories"] for key in category["recent_keys"]],
    ),
    "my-defaults": Resource(
        "The tools that this agent uses most here, with their usual inputs.",
        "defaults",
        shapes.DefaultsResource,
        own_activity.defaults,
    ),
    "my-plans": Resource(
        "The questions that this agent keeps asking here, with the tools and procedures that answered them.",
        "plans",
        shapes.PlansResource,
        own_activity.plans,
    ),
}


def read_resource(caller: Caller, name: str, scope: str = "") -> dict[str, Any]:
    """Read a resource as an agent's own call, which goes into the activity log."""
    if name not in RESOURCES:
        error = NotFound("There is no such resource.", f"There are {', '.join(SCHEME + each for each in RESOURCES)}.")
        refusals.record(caller.agent, refusals.UNKNOWN_RESOURCE, error)
        raise error
    with journal.recording(caller, name) as call:
        call.arguments = {"scope": scope}
        found = preview_resource(caller, name, scope)
        call.ids = RESOURCES[name].ids_in(found)
    return found


def preview_resource(caller: Caller, name: str, scope: str) -> dict[str, Any]:
    """Read a resource for the owner, whose looking is no call of an agent's."""
    live.require_ready()
    return dict(RESOURCES[name].read(caller, scope))
