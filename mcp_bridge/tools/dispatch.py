"""Runs a tool for MCP and REST alike."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from mcp_bridge.activity import journal, refusals
from mcp_bridge.tools import receipts
from mcp_bridge.tools.arguments import coerce
from mcp_bridge.tools.catalog import TOOLS, Tool
from memory.core.caller import Caller
from memory.core.errors import NotFound
from memory.jobs import priority
from memory.learning import replacements
from strands import live

_CITED = re.compile(r"\[([0-9a-z]{12}) · ")


def tool_named(caller: Caller, name: str) -> Tool:
    if name not in TOOLS:
        error = NotFound("There is no tool of that name.", f"The tools are {', '.join(TOOLS)}.")
        refusals.record(caller.agent, refusals.UNKNOWN_TOOL, error)
        raise error
    return TOOLS[name]


def call_tool(caller: Caller, name: str, arguments: Mapping[str, Any], *, retry_key: str = "") -> dict[str, Any] | str:
    tool = tool_named(caller, name)
    with priority.caller_waiting(), journal.recording(caller, name, writes=tool.writes) as call:
        if isinstance(scope := arguments.get("scope"), str):  # So that a refused call is logged where it was aimed.
            call.arguments = {"scope": scope}
        live.require_ready()
        if tool.writes:
            caller.require_writer()
        call.arguments = coerce(tool.parameters, arguments)
        run = partial(tool.run, caller, **call.arguments)
        reply: dict[str, Any] | str = receipts.once(caller, retry_key, run) if tool.writes and retry_key else run()
        call.ids = _ids_in(reply, call.arguments)
        if isinstance(reply, dict) and "budget_tokens" not in call.arguments:
            reply = reply | replacements.news_for(caller, call.arguments.get("scope", ""))
    return reply


def _ids_in(reply: dict[str, Any] | str, arguments: Mapping[str, Any]) -> list[str]:
    """Return the memories that the call returned or changed."""
    if isinstance(reply, str):
        return _CITED.findall(reply)
    if "relation" in arguments:  # The reply's id is the edge's.
        return [arguments["from_id"], arguments["to_id"]]
    shown = [card for key in ("memories", "procedures", "related") for card in reply.get(key, ())]
    changed = [*reply.get("ids", ()), *reply.get("removed", ()), *arguments.get("replaces", ())]
    return [*(card["id"] for card in (reply, *shown) if "id" in card), *changed]
