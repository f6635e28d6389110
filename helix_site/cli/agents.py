"""Commands about agents and their tokens."""

from typing import Annotated

import typer

from helix_site.cli.common import AsJson, api, print_json, say

app = typer.Typer()
agents = typer.Typer(help="List agents, and revoke or allow one.")
app.add_typer(agents, name="agents")


@app.command()
def token(name: str, scope: Annotated[str, typer.Option(help="The scope to use when a call names none.")] = "") -> None:
    """Print a new bearer token for an agent."""
    say(api("POST", "/agents/tokens", {"name": name, "default_scope": scope})["token"])


@agents.callback(invoke_without_command=True)
def list_agents(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand:
        return
    known = api("GET", "/agents")
    if as_json:
        print_json(known)
        return
    for agent in known:
        seen = f"last seen {agent['last_seen'][:16].replace('T', ' ')} UTC" if agent["last_seen"] else "never seen"
        say(f"{agent['name']}  {'revoked' if agent['revoked'] else seen}")


@agents.command()
def revoke(name: str) -> None:
    """Delete an agent's tokens and refuse its name from now on."""
    api("POST", "/agents/revocation", {"name": name, "revoked": True})
    say(f"Revoked {name}.")


@agents.command()
def allow(name: str) -> None:
    """Let a revoked name connect again."""
    api("POST", "/agents/revocation", {"name": name, "revoked": False})
    say(f"{name} may connect again.")
