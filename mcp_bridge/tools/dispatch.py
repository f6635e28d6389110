"""Runs a tool for any front door."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from mcp_bridge.tools import receipts
from mcp_bridge.tools.arguments import coerce
from mcp_bridge.tools.catalog import TOOLS
from memory.background import courtesy
from memory.caller import Caller
from memory.errors import NotFound
from strands import live


def call_tool(caller: Caller, name: str, arguments: Mapping[str, Any], *, retry_key: str = "") -> dict[str, Any] | str:
    if name not in TOOLS:
        raise NotFound("There is no tool of that name.", f"The tools are {', '.join(TOOLS)}.")
    live.require_ready()
    tool = TOOLS[name]
    run = partial(tool.run, caller, **coerce(tool.parameters, arguments))
    with courtesy.caller_waiting():
        reply: dict[str, Any] | str = receipts.once(caller, retry_key, run) if tool.writes and retry_key else run()
    return reply
