"""Finds where capture is on: for each agent with hooks, in the user's own config and in each connected project."""

from dataclasses import dataclass
from typing import Literal

from helix_sdk.home import Home
from mcp_bridge.connect import hook_entries
from mcp_bridge.connect.clients import CLIENTS
from mcp_bridge.connect.hook_entries import Capture
from mcp_bridge.connect.machine import Machine
from mcp_bridge.connect.survey import links

Extent = Literal["off", "prompts", "work"]
_EXTENTS: dict[Capture, Extent] = {Capture.OFF: "off", Capture.PROMPTS: "prompts", Capture.WORK: "work"}


@dataclass(frozen=True)
class CaptureSetting:
    agent: str
    title: str
    project: str  # Its folder. Empty for the user's own config, which holds in every project.
    is_http: bool
    capture: Extent


def capture_settings(home: Home, machine: Machine) -> list[CaptureSetting]:
    found: dict[tuple[str, str], CaptureSetting] = {}
    for client in CLIENTS.values():
        for link in links(client, home, machine):
            if link.wiring and link.hooks:
                project, extent = str(link.project or ""), _EXTENTS[hook_entries.capture_in(link.hooks)]
                setting = CaptureSetting(client.name, client.title, project, bool(link.wiring.url), extent)
                found.setdefault((client.name, project), setting)
    return list(found.values())
