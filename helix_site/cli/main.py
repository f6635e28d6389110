"""Defines the `helix` command: a light client of the daemon."""

import io
import sys
from typing import Annotated

import typer

from helix_sdk.errors import HelixError
from helix_sdk.version import VERSION
from helix_site.cli import (
    agents,
    connect,
    doctor,
    history,
    ingest,
    keys,
    lifecycle,
    memories,
    recovery,
    review,
    scopes,
    settings,
    strands,
    sync,
    team,
    upkeep,
    work,
)
from helix_site.cli.common import inert, say

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(memories.app)
app.add_typer(review.app)
app.add_typer(work.app, name="work")
app.add_typer(ingest.app)
app.add_typer(history.app)
app.add_typer(strands.app)
app.add_typer(sync.app, name="sync")
app.add_typer(team.app, name="team")
app.add_typer(keys.app, name="keys")
app.add_typer(recovery.app)
app.add_typer(scopes.app, name="scopes")
app.add_typer(connect.app)
app.add_typer(doctor.app)
app.add_typer(agents.app)
app.add_typer(settings.app)
app.add_typer(upkeep.app)
app.add_typer(lifecycle.app)


@app.callback(invoke_without_command=True)
def helix(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """One private memory for all your coding agents. With no command, opens the dashboard."""
    if version:
        say(VERSION)
        raise typer.Exit
    if context.invoked_subcommand is None:
        lifecycle.open_dashboard()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A legacy code page cannot show every memory.
    try:
        app(windows_expand_args=False)  # It would put file names for a note's `*`, and values for its `$VARIABLES`.
    except HelixError as error:
        typer.secho(inert(str(error)), err=True, fg="red")
        sys.exit(1)
