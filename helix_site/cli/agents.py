"""Defines commands about agents: their tokens, limits, budgets and activity."""

from datetime import datetime
from typing import Annotated, Any

import typer

from helix_site.cli.common import AsJson, api, print_json, remark, say
from memory.core.phrasing import counted

app = typer.Typer()
agents = typer.Typer(help="List agents, limit them, and see what they did.")
app.add_typer(agents, name="agents")

ReadOnly = Annotated[bool, typer.Option("--read-only", help="Refuse every write.")]
Only = Annotated[list[str] | None, typer.Option(help="A scope that it may reach; repeat for more. Default: all.")]


@app.command()
def token(
    name: str,
    scope: Annotated[str, typer.Option(help="The scope to use when a call names none.")] = "",
    read_only: ReadOnly = False,
    only: Only = None,
) -> None:
    """Print a new bearer token for an agent."""
    terms = {"name": name, "default_scope": scope, "read_only": read_only, "scopes": only or None}
    say(api("POST", "/agents/tokens", terms)["token"])


@agents.callback(invoke_without_command=True)
def list_agents(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand:
        return
    known = api("GET", "/agents")
    if as_json:
        print_json(known)
        return
    for agent in known:
        seen = f"last seen {_moment(agent['last_seen'])}" if agent["last_seen"] else "never seen"
        rights = _rights(agent["allowed"]) if agent["is_local"] or not agent["tokens"] else "by token only"
        say(f"{agent['name']}  {'revoked' if agent['revoked'] else seen}  {rights}")
        for each in agent["tokens"]:
            say(f"  token {each['id']}  {_rights(each['allowed'])}  {each['label']}".rstrip())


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


@agents.command()
def delete_token(number: int) -> None:
    """Delete one token, by the number that `helix agents` shows."""
    api("DELETE", f"/agents/tokens/{number}")
    say(f"Deleted token {number}.")


@agents.command()
def limit(name: str, read_only: ReadOnly = False, only: Only = None) -> None:
    """Replace the limits on an agent's shim, hooks and tokens. With no option, lift them."""
    limits = {"read_only": read_only, "scopes": only or None}
    agents_before, scopes_before = _names("/agents"), _names("/scopes")
    api("PUT", "/agents/limits", {"name": name, **limits})
    say(f"{name}: {_rights(limits)}.")
    # Either may be named ahead of its first use, so a misspelling cannot be refused.
    if _names("/agents") - agents_before:
        remark(f"No agent has connected as {name} yet. `helix agents` lists the names.")
    for scope in sorted(_names("/scopes") - scopes_before - {"global"}):
        remark(f"{scope} is a new, empty scope. `helix scopes` lists the others.")


@agents.command()
def budget(
    name: Annotated[str, typer.Argument(help="An agent, a pattern such as 'local-*', or '*' for all.")] = "",
    tier: Annotated[str, typer.Option(help="A: whole memories. B and C: fewer and shorter.")] = "",
    tokens: Annotated[int | None, typer.Option(help="Default: the tier's own.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Remove this budget.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show or set how much an agent gets from recall by default."""
    if clear:
        api("DELETE", "/agents/budgets", name=name)
    elif tier or tokens is not None:
        api("PUT", "/agents/budgets", {"name": name, "tier": tier.upper() or "A", "tokens": tokens})
    current = api("GET", "/memory/context-budgets")
    if as_json:
        print_json(current)
        return
    for each in (*current["budgets"], current["fallback"]):
        say(f"{each['name']}  tier {each['tier']}, {each['budget_tokens']:,} tokens, {counted(each['k'], 'result')}")


@agents.command()
def activity(
    name: Annotated[str, typer.Argument(help="Default: every agent.")] = "",
    memory: Annotated[str, typer.Option(help="Only the calls that read or wrote this id.")] = "",
    limit: int = 30,
    as_json: AsJson = False,
) -> None:
    """Show what agents read and wrote, newest first."""
    entries = api("GET", "/activity", agent=name, memory_id=memory, limit=limit)["entries"]
    if as_json:
        print_json(entries)
        return
    for entry in entries:
        result = entry["error"] or " ".join(each["id"] for each in entry["memories"])
        more = " …" if entry["memory_count"] > len(entry["memories"]) else ""
        say(f"{_moment(entry['at'])}  {entry['agent']}  {entry['action']}  {entry['scope']}  {result}{more}".rstrip())


@agents.command()
def clear(name: Annotated[str, typer.Argument(help="Default: every agent.")] = "") -> None:
    """Clear an agent's learned defaults and plans."""
    for resource in ("defaults", "plans"):
        api("DELETE", f"/memory/{resource}", agent=name)
    say("Cleared.")


def _names(route: str) -> set[str]:
    return {each["name"] for each in api("GET", route)}


def _moment(iso: str) -> str:
    return f"{datetime.fromisoformat(iso).astimezone():%Y-%m-%d %H:%M}"


def _rights(limits: dict[str, Any]) -> str:
    where = "every scope" if limits["scopes"] is None else ", ".join(limits["scopes"]) or "no scope"
    return f"{'reads' if limits['read_only'] else 'reads and writes'} {where}"
