"""Defines `helix scopes`."""

import typer

from helix_site.cli.common import AsJson, api, print_json, say

app = typer.Typer(help="List, rename, merge and delete scopes.")


@app.callback(invoke_without_command=True)
def list_scopes(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand:
        return
    scopes = api("GET", "/scopes")
    if as_json:
        print_json(scopes)
        return
    for scope in scopes:
        say(f"{scope['memories']:>8,}  {scope['name']}  {' '.join(scope['remotes'])}".rstrip())


@app.command()
def rename(scope: str, name: str) -> None:
    """Give a project another name. Its repository still leads to it."""
    api("POST", "/scopes/rename", {"scope": scope, "name": name})
    say(f"Renamed {scope} to {name}.")


@app.command()
def merge(scope: str, into: str) -> None:
    """Move every memory of one project into another."""
    reply = api("POST", "/scopes/merge", {"scope": scope, "into": into})
    say(f"Merged {scope} into {into}. To undo: helix undo {reply['version']}")


@app.command()
def delete(scope: str) -> None:
    """Delete an empty project. Writing to it brings it back."""
    reply = api("POST", "/scopes/delete", {"scope": scope})
    say(f"Deleted {scope}. To undo: helix undo {reply['version']}")
