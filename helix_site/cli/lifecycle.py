"""Defines commands about the daemon."""

import sys
from typing import Annotated, Any

import typer

from helix_sdk.errors import HelixError
from helix_sdk.home import Home
from helix_site.cli.common import AsJson, api, connection, print_json, remark, say, unlock_from_environment
from helix_site.cli.progress import await_background

app = typer.Typer()

_PROTECTIONS = {
    "passphrase": "under your passphrase",
    "keychain": "in the OS keychain",
    "file": "in an owner-only file beside the store; set HELIX_PASSPHRASE to protect a copied folder too",
}


def open_dashboard() -> None:
    import webbrowser

    if _status()["state"] == "locked" and sys.stdin.isatty():
        unlock()
    opened, spare = (api("POST", "/daemon/signin-link")["url"] for _ in range(2))
    say(f"Helix is running at {connection().daemon().url}")
    say(f"Sign in (works once, for 15 minutes): {spare}")
    webbrowser.open(opened)
    if sys.stderr.isatty():
        await_background(until=lambda status: status["download"] is None)


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: the port this home last used.")] = None,
) -> None:
    """Run the daemon in the foreground."""
    from helix_site.daemon.run import run

    raise typer.Exit(run(port=port))


@app.command()
def stop() -> None:
    """Stop the daemon."""
    from helix_sdk import launcher

    say("Stopped." if launcher.stop(Home.default()) else "Helix was not running.")


@app.command()
def unlock() -> None:
    """Give a locked daemon its passphrase. It comes from HELIX_PASSPHRASE, a prompt or standard input."""
    if _status()["state"] == "locked":
        typed = (
            typer.prompt("Passphrase", hide_input=True) if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
        )
        connection().api("POST", "/daemon/unlock", {"passphrase": typed})
    say("Unlocked.")


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show where the daemon is and how it is doing."""
    current = _status()
    if as_json:
        print_json(current)
        return
    say(f"Helix {current['version']} at {current['url']} (pid {current['pid']}): {current['state']}")
    say(f"Home: {current['home']}")
    if team := current["team"]:
        say(f"Team: shared in Postgres at {team['database']}, as clear text. You are {team['member']}")
    say(f"Key: {_PROTECTIONS[current['key_protection']]}")
    if current["state"] != "locked":
        say(f"Memories: {current['memories']:,}, at version {current['strand_version']:,}")
        say(f"Embeddings: {current['embedding_space']}")
        say(f"Pending: {current['pending']:,}")
    if current["download"] is not None:
        say(f"Model download: {current['download']:.0%}")
    for notice in current["notices"]:
        say(notice)


@app.command()
def wait() -> None:
    """Return when background work is done."""
    if (current := _status())["state"] == "locked":
        raise HelixError(current["notices"][0])
    api("POST", "/anchors/check")
    for notice in await_background()["notices"]:
        remark(notice)


def _status() -> dict[str, Any]:
    current: dict[str, Any] = api("GET", "/status")
    if current["state"] == "locked" and unlock_from_environment():
        current = api("GET", "/status")
    return current
