"""Defines the commands for hand-offs and lessons. `forget`, `restore` and `purge` take their ids too."""

from typing import Annotated

import typer

from helix_site.cli.common import AllScopes, AsJson, Scope, api, print_json, print_memories, remark, say

app = typer.Typer()


@app.callback(invoke_without_command=True)
def list_work(
    context: typer.Context,
    scope: Scope = "",
    everywhere: AllScopes = False,
    limit: Annotated[int, typer.Option(min=1, max=500, help="How many to show.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the hand-offs and lessons kept on this machine."""
    if context.invoked_subcommand:
        return
    page = api("GET", "/work", scope="*" if everywhere else scope, limit=limit)
    if as_json:
        print_json(page)
        return
    entries = page["entries"]
    print_memories(
        [{**entry, "type": entry["kind"], "source": f"{entry['agent']}, {entry['said_at'][:10]}"} for entry in entries]
    )
    remark(f"{len(entries)} of {page['total']:,} shown." if entries else "No hand-off or lesson is kept here.")


@app.command()
def keep(entry_id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Make a hand-off or a lesson a lasting memory.

    It is then exported and synced.
    """
    memory = api("POST", f"/work/{entry_id}/keep")
    say(f"Kept {memory['id']} in {memory['scope']}. To undo: helix undo {memory['version']}")
