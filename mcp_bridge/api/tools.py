"""Serves the MCP tools and resources over REST."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from ninja import Body, Router

from helix_sdk.credentials import RETRY_HEADER
from mcp_bridge.agents import agent_name
from mcp_bridge.playground import as_agent
from mcp_bridge.resources import RESOURCES, SCHEME, own_activity, preview_resource, read_resource
from mcp_bridge.tools.dispatch import call_tool
from memory.api.common import caller_of
from memory.core.caller import Caller
from memory.core.errors import Forbidden

router = Router(tags=["tools and resources"])


@router.post("/tools/{name}", response=dict[str, Any])
def run_tool(request: HttpRequest, name: str, arguments: Body[dict[str, Any]]) -> dict[str, Any]:
    """Call a tool, with the same arguments and reply as over MCP.

    The Markdown of `memory_context` comes as `context`.
    """
    reply = call_tool(caller_of(request), name, arguments, retry_key=request.headers.get(RETRY_HEADER, ""))
    return {"context": reply} if isinstance(reply, str) else reply


def _route_for(name: str) -> Callable[..., dict[str, Any]]:
    def read(request: HttpRequest, scope: str = "", agent: str = "", token_id: int | None = None) -> dict[str, Any]:
        caller = _acting_for(request, agent)
        if caller.is_owner:
            return preview_resource(as_agent(caller, agent, token_id) if agent else caller, name, scope)
        return read_resource(caller, name, scope)

    read.__name__ = f"read_{RESOURCES[name].route.replace('-', '_')}_resource"
    as_another = "The owner may read it as an `agent`, and with that agent's `token_id`."
    read.__doc__ = f"`{SCHEME}{name}`. {RESOURCES[name].description} {as_another}"
    return read


for _name, _resource in RESOURCES.items():
    router.get(f"/memory/{_resource.route}", response=_resource.shape)(_route_for(_name))


@router.delete("/memory/defaults", response={204: None})
def clear_defaults(request: HttpRequest, agent: str = "") -> None:
    """Clear learned defaults. An agent clears its own. The owner clears those of `agent`, or everyone's."""
    own_activity.clear_defaults(_whose(request, agent))


@router.delete("/memory/plans", response={204: None})
def clear_plans(request: HttpRequest, agent: str = "") -> None:
    """Clear learned plans. An agent clears its own. The owner clears those of `agent`, or everyone's."""
    own_activity.clear_plans(_whose(request, agent))


def _acting_for(request: HttpRequest, agent: str) -> Caller:
    caller = caller_of(request)
    if agent and not caller.is_owner and agent_name(agent) != caller.agent:
        raise Forbidden("Only the owner can act for another agent.", "Leave `agent` out.")
    return caller


def _whose(request: HttpRequest, agent: str) -> str:
    caller = _acting_for(request, agent)
    caller.require_writer()
    return (agent and agent_name(agent)) if caller.is_owner else caller.agent
