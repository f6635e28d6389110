"""Commands about the history."""

from datetime import datetime
from typing import Annotated

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.common import AsJson, api, print_json, say

app = typer.Typer()


@app.command()
def log(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1)] = 20,
    before: Annotated[int | None, typer.Option(help="Start below this version.")] = None,
    verify: Annotated[bool, typer.Option("--verify", help="First check the hash chain from its start.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the versions, newest first."""
    if verify and (broken := api("GET", "/history/verify")["first_broken_version"]):
        raise HelixError(f"The history was altered at version {broken}.", "Restore a backup from before it.")
    entries = api("GET", "/history", limit=limit, before=before)
    if as_json:
        print_json(entries)
        return
    for entry in entries:
        when = datetime.fromisoformat(entry["at"]).astimezone()
        say(f"v{entry['version']}  {when:%Y-%m-%d %H:%M}  {entry['actor']}  {entry['action']}")
        for touched in entry["touched"]:
            state = "" if touched["status"] == "active" else f"({touched['status']}) "
            say(f"    {touched['id']}  {state}{_one_line(touched['text'])}")


@app.command()
def undo(version: int) -> None:
    """Take back what one version changed, as a new version."""
    say(f"Undid version {version}. Now at version {api('POST', f'/history/{version}/undo')['version']}.")


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 90 else f"{line[:89]}…"
