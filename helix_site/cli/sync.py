"""Defines `helix sync` and its set-up."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.common import AsJson, api, print_json, say
from helix_site.cli.progress import follow
from helix_site.cli.prompts import Trust, Yes, confirm, full_path, vouch, who
from memory.core.phrasing import memories

app = typer.Typer()

Channel = Annotated[str, typer.Option(help="The channel's name here. Needed only when there are several.")]


@app.callback(invoke_without_command=True)
def sync(context: typer.Context, channel: Channel = "", yes: Yes = False, as_json: AsJson = False) -> None:
    """Exchange changes with your other machines or your team."""
    if context.invoked_subcommand is None:
        _run(channel, as_json=as_json)


@dataclass
class _SetUp:
    """Holds the options that `init` and `join` share. Typer reads them from the fields, and runs `__post_init__`."""

    location: Annotated[str, typer.Argument(help="A folder, or s3://BUCKET/PREFIX.")]
    scopes: Annotated[list[str] | None, typer.Option("--scope", help="A scope to share. May be repeated.")] = None
    everything: Annotated[
        bool, typer.Option("--all", help="Share every scope, `global` too: for your own machines.")
    ] = False
    every: Annotated[int, typer.Option(min=0, metavar="MINUTES", help="How often it runs by itself. 0: never.")] = 5
    channel: Channel = "default"
    endpoint: Annotated[
        str, typer.Option(envvar="AWS_ENDPOINT_URL", help="The URL of a bucket that is not Amazon's.")
    ] = ""
    region: Annotated[str, typer.Option(envvar="AWS_REGION")] = ""
    yes: Yes = False

    def place(self) -> dict[str, str]:
        if self.location.startswith("s3://"):
            return {"location": self.location.rstrip("/"), "endpoint": self.endpoint, "region": self.region}
        if "://" in self.location:
            raise HelixError("Helix syncs through a folder or an S3 bucket.", "Give a path, or s3://BUCKET/PREFIX.")
        return {"location": full_path(Path(self.location))}

    def request(self) -> dict[str, object]:
        shared = {"scopes": self.scopes or [], "everything": self.everything}
        return {**self.place(), **shared, "name": self.channel, "every_minutes": self.every}


@app.command()
@dataclass
class Init(_SetUp):
    """Start a channel, which this home's key will own."""

    def __post_init__(self) -> None:
        _post("init", **self.request())
        _run(self.channel)
        say("On each other machine run `helix sync join`, and add the key that it prints with `helix sync add`.")


@app.command()
@dataclass
class Join(_SetUp):
    """Join a channel. Scopes that are new here come in; of your own, only those that you name go out."""

    trust: Trust = ""

    def __post_init__(self) -> None:
        if len(owners := _post("owners", **self.place())) == 1:
            self.trust = vouch(owners[0], trust=self.trust, yes=self.yes)
        _post("join", **self.request(), trust=self.trust)
        _run(self.channel)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show the channels, their members and what they share."""
    channels = api("GET", "/sync")
    if as_json:
        print_json(channels)
        return
    if not channels:
        say("Sync is not set up. Start with `helix sync init`.")
    for each in channels:
        minutes = each["every_minutes"]
        say(f"{each['name']}: {each['location']}, {f'every {minutes} min' if minutes else 'when asked'}")
        say(f"  Shares: {'every scope' if each['shares_everything'] else ', '.join(each['scopes']) or 'nothing yet'}")
        for member in each["members"]:
            say(f"  {'Owner' if member == each['owner'] else 'Member'}: {who(member)}")
        for notice in each["notices"]:
            say(f"  {'The last run failed. ' if notice == each['error'] else ''}{notice}")


@app.command()
def add(
    key: str,
    name: Annotated[str, typer.Option(help="What to call them here.")] = "",
    channel: Channel = "",
    yes: Yes = False,
) -> None:
    """Add a member by their public key. They can read and change all that the channel shares."""
    _run(_post("members/add", channel=channel, key=key, name=name)["name"])


@app.command()
def remove(
    member: Annotated[str, typer.Argument(help="A key, fingerprint or name.")], channel: Channel = "", yes: Yes = False
) -> None:
    """Remove a member. They can read nothing that is written from now on."""
    _run(_post("members/remove", channel=channel, key=member)["name"])


@app.command()
def share(scopes: list[str], channel: Channel = "", yes: Yes = False) -> None:
    """Share more scopes."""
    _run(_post("change", channel=channel, share=scopes)["name"])


@app.command()
def unshare(scopes: list[str], channel: Channel = "", yes: Yes = False) -> None:
    """Stop sending and receiving these scopes. Members keep what they have."""
    _run(_post("change", channel=channel, unshare=scopes)["name"])


@app.command()
def every(minutes: Annotated[int, typer.Argument(min=0, help="0: only when asked.")], channel: Channel = "") -> None:
    """Set how often sync runs by itself."""
    _post("change", channel=channel, every_minutes=minutes)
    say(f"Sync runs every {minutes} min." if minutes else "Sync runs only when asked.")


@app.command()
def leave(channel: Channel = "", yes: Yes = False) -> None:
    """Stop syncing. The memories stay."""
    confirm("Stop syncing through this channel?", yes=yes)
    _post("leave", channel=channel)
    say("Left.")


def _run(channel: str, *, as_json: bool = False) -> None:
    runs = follow(_post("run", channel=channel), "Syncing")
    if as_json:
        print_json(runs)
    for each in [] if as_json else runs:
        if not each["error"] and not each["is_member"]:
            say(f"{each['channel']}: nothing is synced until its owner adds you.")
        elif not each["error"]:
            say(f"{each['channel']}: {each['received']:,} changed here; sent {each['sent_bytes']:,} bytes.")
        if each["purged"]:
            say(f"  Another device purged {memories(each['purged'])}, now gone here too.")
        if each["conflicts"]:
            say(f"  Two devices corrected {memories(each['conflicts'])} differently. See `helix review`.")
        for notice in each["notices"]:
            say(f"  {notice}")
    if errors := [f"{each['channel']}: {each['error']}" for each in runs if each["error"]]:
        raise HelixError("\n".join(errors))


def _post(route: str, **body: object) -> Any:
    """Post to a sync route with a bucket's keys, which a daemon that an agent started would not have."""
    variables = {"access_key": "ACCESS_KEY_ID", "secret_key": "SECRET_ACCESS_KEY", "session_token": "SESSION_TOKEN"}
    keys = {name: os.environ.get(f"AWS_{variable}", "") for name, variable in variables.items()}
    return api("POST", f"/sync/{route}", {**body, "credentials": keys if keys["access_key"] else None})
