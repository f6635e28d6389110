"""Checks each connected agent by doing what its config says."""

import os
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from helix_sdk.connection import Connection
from helix_sdk.errors import HelixError
from helix_site.doctor.check import Check
from helix_site.doctor.probe import strand_reached
from mcp_bridge.connect import autostart, hook_entries, names, tokens
from mcp_bridge.connect.clients import CLIENTS, Client
from mcp_bridge.connect.entries import Wiring
from mcp_bridge.connect.machine import Machine
from mcp_bridge.connect.owner import is_same
from mcp_bridge.connect.survey import Link, links


def check_agents(daemon: Connection, machine: Machine) -> Iterator[Check]:
    known = {agent["name"]: agent for agent in daemon.api("GET", "/agents")}
    found = [(client, link) for client in CLIENTS.values() for link in links(client, daemon.home, machine)]
    for client, link in found:
        yield _check_link(daemon, machine, client, link, known.get(client.name, {}))
        if hook_entries.capture_in(link.hooks) is hook_entries.Capture.PROMPTS:
            detail = "Capture covers only prompts. Hand-offs, lessons and notes by file need your consent."
            fix = f"To allow them, connect again: `helix connect {client.name}{_flags_of(link)} --capture`."
            yield Check(f"{client.name} capture", "warning", detail, fix)
    configured = {client.name for client, _ in found}
    for name, agent in known.items():
        if name not in configured and agent["last_seen"] and not agent["revoked"]:
            # One that `connect` knows may have been disconnected, or connected in another project.
            how = "No config here has it." if name in CLIENTS else "Set up by hand."
            yield Check(name, "ok", f"{how} {_last_use(agent)}")
    uses_http = any(link.wiring and link.wiring.url for _, link in found)
    if uses_http and not autostart.file_for(daemon.home, machine).exists():
        yield Check("autostart", "warning", "An agent on HTTP cannot start Helix.", "Run `helix autostart on`.")
    waiting = [each.title for name, each in CLIENTS.items() if name not in configured and each.is_installed(machine)]
    if waiting or not (found or known):
        detail = f"Installed but not connected: {', '.join(waiting)}." if waiting else "None is connected."
        yield Check("agents", "warning", detail, "Run `helix connect`.")


def _check_link(daemon: Connection, machine: Machine, client: Client, link: Link, agent: dict[str, Any]) -> Check:
    name = client.name if link.server in ("", names.PERSONAL) else f"{client.name} as {link.server}"
    name += f" in {link.project}" if link.project else ""
    if link.wiring is None:
        return Check(name, "failed", link.problem, "Fix the file; the agent cannot read it either.")
    flags = _flags_of(link)
    again = f"Run `helix connect {client.name}{flags}` again."
    wiring = link.wiring
    if tokens.is_variable(wiring.token):
        if wiring.token not in machine.environment:
            return Check(name, "warning", f"{wiring.token} is not set here.", "Set it wherever the agent is started.")
        wiring = replace(wiring, token=machine.environment[wiring.token])
    try:
        _require_this_home(daemon, wiring)
        reached = strand_reached(wiring, link.project or daemon.home.path)
        if reached != daemon.api("GET", "/memory/manifest")["strand_id"]:
            raise HelixError("It reaches another store.")
    except HelixError as error:
        return Check(name, "failed", error.message, "Do as it says." if error.code == "refused" else again)
    if missing := next((path for path in map(_program_of, link.hooks) if not os.access(path, os.X_OK)), None):
        return Check(name, "failed", f"Its hook runs {missing}, which is gone.", again)
    transport = "HTTP" if wiring.url else "stdio"
    hooks = ", with hooks" if link.hooks else ""
    detail = f"Answers over {transport}{hooks}. {_last_use(agent)}"
    if link.server == names.PERSONAL and daemon.home.team.exists():
        fix = f"Run `helix connect {client.name}{flags} --name {names.TEAM}`."
        return Check(name, "warning", f"{detail} It has the personal memory's name, but the team shares it.", fix)
    if agent.get("last_used"):
        return Check(name, "ok", detail)
    return Check(name, "warning", detail, f"Restart it and ask what it remembers. {client.advice}".strip())


def _require_this_home(daemon: Connection, wiring: Wiring) -> None:
    """Require an entry to lead to this home before anything is run or sent.

    No token may go to another program's port, and no other home may be started.
    """
    if wiring.url and wiring.url != f"{daemon.daemon().url}/mcp":
        raise HelixError(f"It calls {wiring.url}, but this Helix is at {daemon.daemon().url}.")
    if wiring.command and not is_same(wiring.home, str(daemon.home.path)):
        raise HelixError(f"It uses {wiring.home}, from where this home has moved.")


def _program_of(command: str) -> str:
    return next((word for word in hook_entries.words_of(command) if "helix-mcp" in word.lower()), command)


def _flags_of(link: Link) -> str:
    flags = " --http" if link.wiring and link.wiring.url else ""
    return f"{flags} --project" if link.project else flags


def _last_use(agent: dict[str, Any]) -> str:
    moment = agent.get("last_used")
    if not moment:
        return "It has never called a tool."
    return f"Last used {datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}."
