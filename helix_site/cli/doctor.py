"""Defines `helix doctor`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.common import AsJson, api, connection, inert, print_json, say
from helix_site.doctor.check import Check

app = typer.Typer()

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@app.command()
def doctor(
    deep: Annotated[bool, typer.Option("--deep", help="Also compare the history, the text and the indexes.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check the store, the models and each connected agent. Says how to fix what is wrong."""
    checks = []
    for check in _checks(deep):
        checks.append(check)
        if not as_json:
            typer.secho(f"{check.status:<8}", fg=_COLOURS[check.status], nl=False)
            say(f"{check.name}: {check.detail}")
            if check.fix:
                typer.secho(f"{'':<8}{inert(check.fix)}", dim=True)
    if as_json:
        print_json([asdict(check) for check in checks])
    if any(check.status == "failed" for check in checks):
        raise typer.Exit(1)


def _checks(deep: bool) -> Iterator[Check]:
    """Yield every check.

    The agents are checked from here, since this shell knows where their configs are and the daemon may not.
    """
    from helix_site.doctor.agents import check_agents
    from helix_site.doctor.home import check_home
    from mcp_bridge.connect.machine import Machine

    home = connection().home
    try:
        inner = [Check(**check) for check in api("GET", "/doctor", agents=False, deep=deep)]
    except HelixError as error:
        yield Check("daemon", "failed", error.message, error.hint or f"Its logs are in {home.logs}.")
        yield from check_home(home)
        return
    daemon = connection().daemon()
    yield Check("daemon", "ok", f"Helix {daemon.version} at {daemon.url} (pid {daemon.pid}).")
    yield from inner
    if not any(check.name == "store" and check.status == "failed" for check in inner):
        yield from check_agents(connection(), Machine.current())
