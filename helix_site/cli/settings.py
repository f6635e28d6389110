"""Defines commands about settings and upkeep."""

from typing import Annotated

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.common import AsJson, api, print_json, remark, say
from helix_site.cli.progress import await_background

app = typer.Typer()


@app.command()
def config(
    name: Annotated[str, typer.Argument()] = "",
    value: Annotated[str | None, typer.Argument()] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the default.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the settings, or change one."""
    is_change = bool(name) and (value is not None or reset)
    settings = api("PATCH", "/settings", {name: None if reset else value}) if is_change else api("GET", "/settings")
    shown = [setting for setting in settings if name in ("", setting["name"])]
    if not shown:
        raise HelixError("There is no setting of that name.", "`helix config` lists them.")
    if as_json:
        print_json(shown)
        return
    for setting in shown:
        say(f"{setting['name']} = {setting['value']!r}  ({setting['origin']})")
        remark(f"    {setting['description']}")


@app.command()
def reindex(
    change_model: Annotated[
        bool, typer.Option("--change-model", help="In a team's strand, move everyone to this home's embedding model.")
    ] = False,
) -> None:
    """Build the keyword and vector indexes again from the text."""
    api("POST", "/index/rebuild", change_model=change_model)
    for notice in await_background()["notices"]:
        remark(notice)
    say("Reindexed.")
