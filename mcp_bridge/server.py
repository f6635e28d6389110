"""Builds the MCP server on the SDK's low-level class, since the tools' schemas and coercion are our own."""

from typing import Any
from urllib.parse import parse_qs

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from helix_sdk.credentials import PROBE_URI, RETRY_HEADER
from helix_sdk.version import VERSION
from mcp_bridge.resources import RESOURCES, SCHEME, preview_resource, read_resource
from mcp_bridge.threads import off_loop
from mcp_bridge.tools.catalog import TOOLS, Tool, instructions
from mcp_bridge.tools.dispatch import call_tool, tool_named
from memory.core.caller import Caller
from memory.core.errors import HelixError, NotFound
from memory.recall.tokens import compact_json

CALLER = "helix.caller"  # The key under which the endpoint leaves the caller in the ASGI scope.
Context = ServerRequestContext[Any, Any]


class _Server(Server[Any]):
    @property
    def instructions(self) -> str | None:
        """Read at each greeting, since the server is built before a new home knows that it is a team's."""
        return instructions()

    @instructions.setter
    def instructions(self, value: str | None) -> None:
        """Ignore the value that the SDK's constructor assigns."""


def action_named(name: str, otherwise: str) -> str:
    """Return what the activity log calls a tool or a resource. The log takes no text of a caller's own."""
    name = name.removeprefix(SCHEME).partition("?")[0]
    return name if name in TOOLS or name in RESOURCES else otherwise


def build_server() -> Server[Any]:
    server = _Server(
        "helix",
        version=VERSION,
        get_tool_input_schema=lambda name: TOOLS[name].input_schema() if name in TOOLS else None,
        on_list_tools=_list_tools,
        on_call_tool=_call_tool,
        on_list_resources=_list_resources,
        on_list_resource_templates=_list_templates,
        on_read_resource=_read_resource,
    )
    server.middleware.clear()  # The SDK's tracing.
    return server


async def _list_tools(context: Context, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[_published(tool) for tool in TOOLS.values()])


def _published(tool: Tool) -> types.Tool:
    hints = {"destructive_hint": tool.name == "memory_forget"} if tool.writes else {"read_only_hint": True}
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema(),
        annotations=types.ToolAnnotations.model_validate({**hints, "open_world_hint": False}),
        _meta={"anthropic/alwaysLoad": True} if tool.always_loaded else None,
    )


async def _call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
    caller, retry_key = _caller(context), context.request.headers.get(RETRY_HEADER, "")  # type: ignore[union-attr]
    try:
        tool = tool_named(caller, params.name)
    except NotFound as error:
        raise MCPError(types.INVALID_PARAMS, str(error)) from None
    try:
        reply = await off_loop(
            lambda: call_tool(caller, params.name, params.arguments or {}, retry_key=retry_key),
            writes=tool.writes,
        )
    except HelixError as error:
        return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
    return types.CallToolResult(
        content=[types.TextContent(text=reply if isinstance(reply, str) else compact_json(reply))]
    )


async def _list_resources(context: Context, params: object) -> types.ListResourcesResult:
    listed = [
        types.Resource(uri=SCHEME + name, name=name, description=resource.description, mime_type="application/json")
        for name, resource in RESOURCES.items()
    ]
    return types.ListResourcesResult(resources=listed)


async def _list_templates(context: Context, params: object) -> types.ListResourceTemplatesResult:
    """List no templates, since some clients ask regardless and report an error as a failed server."""
    return types.ListResourceTemplatesResult(resource_templates=[])


async def _read_resource(context: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    name, _, query = str(params.uri).removeprefix(SCHEME).partition("?")
    caller, scope = _caller(context), parse_qs(query).get("scope", [""])[0]
    read = preview_resource if str(params.uri) == PROBE_URI else read_resource
    try:
        data = await off_loop(lambda: read(caller, name.rstrip("/"), scope))
    except HelixError as error:
        raise MCPError(
            types.INVALID_PARAMS if isinstance(error, NotFound) else types.INTERNAL_ERROR, str(error)
        ) from None
    content = types.TextResourceContents(uri=params.uri, mime_type="application/json", text=compact_json(data))
    return types.ReadResourceResult(contents=[content])


def _caller(context: Context) -> Caller:
    caller: Caller = context.request.scope[CALLER]  # type: ignore[union-attr]
    return caller
