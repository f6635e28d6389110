"""Builds the resources about the tools themselves."""

from typing import NamedTuple

from mcp_bridge.resources.shapes import CatalogTool, RoutingResource, ToolRoute, ToolsResource
from mcp_bridge.tools.catalog import TOOLS, instructions
from memory.core.caller import Caller


class _Advice(NamedTuple):
    produces: str
    intent_keywords: str
    limitations: str
    supersedes: str = ""  # The tools to pass over when this one fits.


_ADVICE = {
    "memory_search": _Advice(
        "memories, notice",
        "recall, what did we decide, why, which, convention, preference",
        "Sees this project and `global` only. A weak match is marked by `notice`.",
        "memory_list",
    ),
    "memory_context": _Advice(
        "markdown",
        "start, new task, overview, catch up, onboarding",
        "Holds only what fits the budget; search for the rest.",
        "memory_list",
    ),
    "memory_write": _Advice(
        "ids, status, reason",
        "conversation, transcript, capture, snippet",
        "Without `type`, most text is skipped, and a long slice is queued.",
    ),
    "memory_note": _Advice(
        "id, similar",
        "remember, from now on, always, never, we decided, correction",
        "Stores the text as given, so it must make sense alone.",
        "memory_write",
    ),
    "memory_forget": _Advice(
        "removed, candidates",
        "forget, remove, wrong",
        "A query removes only one clear match. To correct a fact, use memory_note with `replaces`.",
    ),
    "memory_list": _Advice("memories, next_cursor", "list, browse, audit, newest", "Sorted by age, not by relevance."),
    "memory_relate": _Advice(
        "id", "link, depends on, related", "Takes two ids, from one project or from a project and `global`."
    ),
    "memory_about": _Advice(
        "memories, related",
        "tell me about, service, file, library, person",
        "Takes a name, not a question.",
        "memory_search",
    ),
    "memory_how": _Advice(
        "procedures, notice",
        "how do we, steps, release, deploy, migrate, runbook",
        "Finds procedures only.",
        "memory_search",
    ),
    "memory_learn": _Advice(
        "id", "save these steps, procedure, next time", "New steps for a known trigger replace the old.", "memory_note"
    ),
}


def tools(caller: Caller) -> ToolsResource:
    listed = [
        CatalogTool(
            name=tool.name,
            description=tool.description,
            input_schema=tool.input_schema(),
            writes=tool.writes,
            allowed=not (tool.writes and caller.read_only),
        )
        for tool in TOOLS.values()
    ]
    return {"tools": listed}


def guide() -> RoutingResource:
    routes = [
        ToolRoute(
            name=name,
            accepts=[parameter.name for parameter in TOOLS[name].parameters],
            produces=advice.produces.split(", "),
            intent_keywords=advice.intent_keywords.split(", "),
            typical_use=TOOLS[name].description,
            limitations=advice.limitations,
            supersedes=advice.supersedes.split(),
        )
        for name, advice in _ADVICE.items()
    ]
    return {
        "tools": routes,
        "policy": f"{instructions()} Where two tools fit, use the one that `supersedes` the other.",
    }
