"""Defines commands that write Helix into agents' configs.

Their imports are late, so that other commands start quickly.
"""

import os
import shlex
import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.common import AsJson, api, connection, print_json, remark, say
from mcp_bridge.connect.machine import Machine
from mcp_bridge.hooks.names import HOOKS

if TYPE_CHECKING:
    from mcp_bridge.connect.connector import Connector, Outcome

app = typer.Typer()

InProject = Annotated[bool, typer.Option("--project", help="Use this project's config, not your own.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")]


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


@app.command()
def connect(
    agent: Annotated[str, typer.Argument(help="Default: offer each one that is installed.", show_default=False)] = "",
    name: Annotated[
        str, typer.Option(help="The entry's name, so that an agent can have two homes. Default: helix, or helix-team.")
    ] = "",
    project: InProject = False,
    http: Annotated[bool, typer.Option("--http", help="Connect straight to the daemon, with a token.")] = False,
    scope: Annotated[str, typer.Option(help="With --http, the scope to use when a call names none.")] = "",
    hooks: Annotated[bool, typer.Option(help="Add memories to conversations without being asked.")] = True,
    capture: Annotated[
        bool | None, typer.Option(help="Learn from your prompts and the agent's work. Off until you turn it on.")
    ] = None,
    dry_run: DryRun = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Connect every agent that is found.")] = False,
    as_json: AsJson = False,
) -> None:
    """Connect an agent to Helix."""
    from mcp_bridge.connect.connector import Choices
    from mcp_bridge.connect.entries import DATABASE_VARIABLE
    from mcp_bridge.connect.names import require_valid

    if name and not agent:
        require_valid(name)
    agents = [agent] if agent else _offer(project, name, accept=yes or dry_run)
    # The entry will not hold the database's URL, so the daemon must see it once for the home to remember it.
    is_joining = bool(os.environ.get(DATABASE_VARIABLE)) and not dry_run and not connection().home.team.exists()
    if agents and (http or is_joining):
        api("GET", "/agents")  # Unlocks the store, if the passphrase is at hand.
    may_ask = capture is None and hooks and not (yes or dry_run or as_json) and sys.stdin.isatty()
    agreed = _ask_for_capture(agents, project) if may_ask else []
    outcomes, failures = [], []
    for each in agents:
        try:
            asked_for = capture if agent or each in HOOKS else None
            choices = Choices(http, scope, hooks, True if each in agreed else asked_for, name)
            outcomes.append(_connector(each, project, dry_run).connect(choices))
        except HelixError as error:  # One broken config must not hold up the other agents.
            failures.append(str(error))
    _report(outcomes, "connect", as_json)
    if failures:
        raise HelixError("\n".join(failures))
    if outcomes and not dry_run and not as_json:
        _suggest_next_steps(http)


@app.command()
def disconnect(
    agent: str,
    name: Annotated[str, typer.Option(help="The entry's name. Default: whatever this home's entry is called.")] = "",
    project: InProject = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Remove what `connect` added for this home. The agent's memories stay."""
    _report([_connector(agent, project, dry_run).disconnect(name)], "disconnect", as_json)


@app.command()
def autostart(switch: Switch) -> None:
    """Start the daemon at login, or stop doing so."""
    from mcp_bridge.connect.autostart import set_enabled

    path = set_enabled(connection().home, Machine.current(), enabled=switch is Switch.ON)
    say(f"Helix starts at your next login: {path}" if switch is Switch.ON else "Helix does not start at login.")


def _connector(name: str, in_project: bool, dry_run: bool) -> "Connector":
    from mcp_bridge.connect.clients import client_named
    from mcp_bridge.connect.connector import Connector

    return Connector(client_named(name), connection(), Machine.current(), _project(in_project), dry_run=dry_run)


def _project(in_project: bool) -> Path | None:
    here = Path.cwd()
    return (
        next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here) if in_project else None
    )


def _ask_for_capture(agents: list[str], in_project: bool) -> list[str]:
    """Ask once for all the agents that could capture their work and do not. Returns them if the user agrees."""
    from mcp_bridge.connect.clients import client_named
    from mcp_bridge.connect.connector import what_is_kept
    from mcp_bridge.connect.hook_entries import Capture, capture_in
    from mcp_bridge.connect.survey import links

    home, lacking = connection().home, {}
    for name in agents:
        client = client_named(name)
        here = (link for link in links(client, home, Machine.current()) if link.project == _project(in_project))
        if client.name in HOOKS and capture_in([hook for link in here for hook in link.hooks]) is not Capture.WORK:
            lacking[name] = client.title
    if not lacking:
        return []
    say(f"With capture on, one agent carries on where another stopped. {what_is_kept(is_team=home.team.exists())}")
    return list(lacking) if typer.confirm(f"Turn capture on for {', '.join(lacking.values())}?", default=False) else []


def _offer(in_project: bool, name: str, *, accept: bool) -> list[str]:
    from mcp_bridge.connect.survey import survey

    every = survey(connection().home, Machine.current())
    found = [each for each in every if each.installed and (each.supports_project or not in_project)]
    if not found:
        remark(f"No agent was found. Name one: {', '.join(each.name for each in every)}.")
    chosen = []
    for each in found:
        if each.connected and not in_project and name in ("", each.server):
            remark(f"{each.title} is already connected.")
        elif accept or (sys.stdin.isatty() and typer.confirm(f"Connect {each.title}?", default=True)):
            chosen.append(each.name)
        elif not sys.stdin.isatty():
            command = f"helix connect --name {name}" if name else "helix connect"
            say(f"Found {each.title}. Run `{command} {each.name}`, or `{command} --yes` for all.")
    return chosen


def _report(outcomes: list["Outcome"], verb: str, as_json: bool) -> None:
    from mcp_bridge.connect.names import PERSONAL

    if as_json:
        print_json([asdict(outcome) for outcome in outcomes])
        return
    for outcome in outcomes:
        changed = [file for file in outcome.files if file.changed]
        preposition = "to" if verb == "connect" else "from"
        named = "" if outcome.server in ("", PERSONAL) else f" {preposition} {outcome.server}"
        if not changed:
            say(f"{outcome.title} is {'already' if verb == 'connect' else 'not'} connected{named}.")
        else:
            action = f"Would {verb}" if outcome.dry_run else f"{verb.capitalize()}ed"
            say(f"{action} {outcome.title}{named}:")
        for file in changed:
            say(f"  {file.path}" + (f" (backup: {file.backup})" if file.backup else ""))
        if changed and outcome.dry_run and outcome.entry:
            say(outcome.entry)
        for note in outcome.notes:
            say(f"  {note}")


def _suggest_next_steps(http: bool) -> None:
    from mcp_bridge.connect.autostart import file_for
    from mcp_bridge.connect.sources import find_sources

    if http and not file_for(connection().home, Machine.current()).exists():
        if sys.stdin.isatty() and typer.confirm("Over HTTP nothing starts Helix. Start it at login?", default=True):
            autostart(Switch.ON)
        else:
            say("Over HTTP nothing starts Helix. `helix autostart on` starts it at login.")
    say("Restart the agent to load Helix. `helix doctor` tests the connection.")
    if connection().home.team.exists():  # Your own history and rules are not for the whole team.
        return
    if sources := find_sources(Machine.current(), Path.cwd())[:5]:
        say("To start with what is already written down:")
        for source in sources:
            path = f'"{source.path}"' if sys.platform == "win32" else shlex.quote(source.path)
            say(f"  helix ingest {path}  # {source.title}")
