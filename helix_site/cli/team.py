"""Defines `helix team`."""

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.common import AsJson, api, print_json, say
from helix_site.cli.prompts import Yes, confirm

app = typer.Typer(help="List and remove the members of a team's strand.")


@app.callback(invoke_without_command=True)
def list_members(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand:
        return
    if not (team := api("GET", "/status")["team"]):
        raise HelixError("This home holds a personal strand.", "`helix sync status` lists a sync channel's members.")
    if as_json:
        print_json(team)
        return
    for name in team["members"]:
        say(f"{name} (you)" if name == team["member"] else name)


@app.command()
def remove(name: str, yes: Yes = False) -> None:
    """Remove a member. What they wrote stays."""
    confirm(f"Remove {name} from the team?", yes=yes)
    api("POST", "/team/remove", {"name": name})
    say(f"Removed {name}. They can still read the database until its administrator drops their role.")


@app.command()
def readmit(name: str) -> None:
    """Let a removed member in again."""
    api("POST", "/team/readmit", {"name": name})
    say(f"{name} is a member again.")
