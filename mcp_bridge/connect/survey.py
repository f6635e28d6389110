"""Finds which agents are on this machine, and how each is connected."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from helix_sdk.home import Home
from mcp_bridge.connect import hook_entries, ledger, tokens
from mcp_bridge.connect.clients import CLIENTS, Client, Place
from mcp_bridge.connect.config_file import ConfigFile, Unreadable
from mcp_bridge.connect.entries import Wiring
from mcp_bridge.connect.hook_entries import Capture
from mcp_bridge.connect.machine import Machine
from mcp_bridge.connect.owner import Owner


@dataclass(frozen=True)
class Link:
    """Describes one of this home's entries, or a config file that cannot be read."""

    file: Path
    project: Path | None
    wiring: Wiring | None
    hooks: list[str]
    problem: str = ""
    server: str = ""


@dataclass(frozen=True)
class FoundAgent:
    name: str
    title: str
    installed: bool
    connected: bool  # At user level.
    server: str  # The name of this home's entry, or the one that it would get.
    transport: Literal["stdio", "http"] | None
    scope: str  # Over HTTP, its token's default.
    hooks: bool
    capture: bool
    captures_work: bool  # False for a capture that was turned on when it covered only prompts.
    supports_hooks: bool
    supports_http: bool
    supports_project: bool
    files: list[str]
    projects: list[str]
    problem: str


def links(client: Client, home: Home, machine: Machine) -> Iterator[Link]:
    owner = Owner.of(home, machine, ledger.read(home))
    projects = [Path(folder) for name, folder in owner.ledger.projects if name == client.name]
    for project in (None, *projects):
        for place in client.places(machine, project):
            yield from _links_in(place, client, owner, project)


def survey(home: Home, machine: Machine) -> list[FoundAgent]:
    return [_found(client, home, machine) for client in CLIENTS.values()]


def _links_in(place: Place, client: Client, owner: Owner, project: Path | None) -> list[Link]:
    try:
        own = owner.entries_in(ConfigFile(place.file).get(place.shape.key), client.name)
        hooks = (
            hook_entries.installed(ConfigFile(place.hooks_file), client.name, owner.is_at) if place.hooks_file else []
        )
    except Unreadable as error:
        return [Link(place.file, project, None, [], error.message.removesuffix(" Nothing was changed."))]
    return [Link(place.file, project, wiring, hooks, server=name) for name, wiring in own.items()]


def _found(client: Client, home: Home, machine: Machine) -> FoundAgent:
    places, known = client.places(machine), list(links(client, home, machine))
    own = next((link for link in known if link.project is None and link.wiring), None)
    transport: Literal["stdio", "http"] | None = None
    if own and own.wiring:
        transport = "http" if own.wiring.url else "stdio"
    capture = hook_entries.capture_in(own.hooks if own else [])
    return FoundAgent(
        name=client.name,
        title=client.title,
        installed=client.is_installed(machine),
        connected=own is not None,
        server=own.server if own else Owner.of(home, machine, ledger.read(home)).usual_name,
        transport=transport,
        scope=tokens.default_scope(ledger.read(home), own.file) if own else "",
        hooks=bool(own and own.hooks),
        capture=capture is not Capture.OFF,
        captures_work=capture is Capture.WORK,
        supports_hooks=places[0].hooks_file is not None,
        supports_http=places[0].shape.http is not None,
        supports_project=client.project_place is not None,
        files=[str(place.file) for place in places],
        projects=list(dict.fromkeys(str(link.project) for link in known if link.project and link.wiring)),
        problem=" ".join(link.problem for link in known if link.problem),
    )
