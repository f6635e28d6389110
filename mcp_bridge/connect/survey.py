"""Which agents are on this machine, and how each is connected."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from helix_sdk.home import Home
from mcp_bridge.connect import hook_entries, ledger
from mcp_bridge.connect.clients import CLIENTS, Client, Place
from mcp_bridge.connect.config_file import ConfigFile, Unreadable
from mcp_bridge.connect.entries import SERVER, Wiring, wiring_of
from mcp_bridge.connect.machine import Machine


@dataclass(frozen=True)
class Link:
    """One config file that names Helix, or that cannot be read."""

    file: Path
    project: Path | None
    wiring: Wiring | None
    hooks: list[str]
    problem: str = ""


@dataclass(frozen=True)
class FoundAgent:
    name: str
    title: str
    installed: bool
    connected: bool  # At user level.
    transport: Literal["stdio", "http"] | None
    hooks: bool
    capture: bool
    supports_hooks: bool
    supports_http: bool
    supports_project: bool
    files: list[str]
    projects: list[str]
    problem: str


def links(client: Client, home: Home, machine: Machine) -> Iterator[Link]:
    projects = [Path(folder) for name, folder in ledger.read(home).projects if name == client.name]
    for project in (None, *projects):
        for place in client.places(machine, project):
            link = _link(client, place, project)
            if link.wiring or link.problem:
                yield link


def survey(home: Home, machine: Machine) -> list[FoundAgent]:
    return [_found(client, home, machine) for client in CLIENTS.values()]


def _link(client: Client, place: Place, project: Path | None) -> Link:
    try:
        wiring = wiring_of(ConfigFile(place.file).get(place.shape.key, SERVER))
        hooks = hook_entries.installed(ConfigFile(place.hooks_file), client.name) if place.hooks_file else []
    except Unreadable as error:
        return Link(place.file, project, None, [], error.message.removesuffix(" Nothing was changed."))
    return Link(place.file, project, wiring, hooks)


def _found(client: Client, home: Home, machine: Machine) -> FoundAgent:
    places, known = client.places(machine), list(links(client, home, machine))
    own = next((link for link in known if link.project is None and link.wiring), None)
    return FoundAgent(
        name=client.name,
        title=client.title,
        installed=client.is_installed(machine),
        connected=own is not None,
        transport=("http" if own.wiring.url else "stdio") if own and own.wiring else None,
        hooks=bool(own and own.hooks),
        capture=bool(own and any(command.endswith("--capture") for command in own.hooks)),
        supports_hooks=places[0].hooks_file is not None,
        supports_http=places[0].shape.http is not None,
        supports_project=client.project_place is not None,
        files=[str(place.file) for place in places],
        projects=[str(link.project) for link in known if link.project and link.wiring],
        problem=" ".join(link.problem for link in known if link.problem),
    )
