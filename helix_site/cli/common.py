"""Holds what the commands share: the connection, the usual options, and output that treats memories as plain text."""

import json
import os
import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer

from helix_sdk.connection import Connection
from helix_sdk.errors import HelixError

Scope = Annotated[str, typer.Option(help="`global` or `project:NAME`. Default: this repository, else `global`.")]
AllScopes = Annotated[bool, typer.Option("--all", help="Look in every scope.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@cache
def connection() -> Connection:
    folder = ""
    with suppress(OSError):  # The current folder may have been deleted.
        folder = str(Path.cwd())
    return Connection(folder=folder)


def api(method: str, path: str, body: object = None, **query: object) -> Any:
    """Call the daemon, unlocking it first if it is locked and the passphrase is in the environment."""
    _require_named_database()
    try:
        return connection().api(method, path, body, **query)
    except HelixError as error:
        if error.code != "locked" or not unlock_from_environment():
            raise
    return connection().api(method, path, body, **query)


@cache
def _require_named_database() -> None:
    """Require the daemon to use HELIX_DATABASE_URL, which one that was already running has not seen."""
    if url := os.environ.get("HELIX_DATABASE_URL", "").strip():
        connection().api("POST", "/daemon/expect-database", {"url": url})


def unlock_from_environment() -> bool:
    if passphrase := os.environ.get("HELIX_PASSPHRASE"):
        connection().api("POST", "/daemon/unlock", {"passphrase": passphrase})
    return bool(passphrase)


def inert(text: str) -> str:
    """Return the text without the control characters by which stored text could drive the terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    typer.echo(inert(text))


def remark(text: str) -> None:
    """Print a note on stderr, so that a script reading the result does not see it."""
    if text:
        typer.secho(inert(text), err=True, dim=True)


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2))


def when_and_who(at: str, actor: str, member: str) -> str:
    who = f"{actor} ({member})" if member else actor
    return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M}  {who}"


def print_memories(memories: list[dict[str, Any]]) -> None:
    for memory in memories:
        details = [memory["type"], memory["scope"], memory["source"]]
        if memory.get("via"):
            details[-1] += f" via {memory['via']}"
        if memory.get("status", "active") != "active":
            details.append(memory["status"])
        if memory.get("pinned"):
            details.append("pinned")
        if memory.get("edited"):
            details.append("edited")
        if memory.get("conflicts_with"):
            details.append(f"conflicts with {', '.join(memory['conflicts_with'])}")
        if memory.get("outdated"):
            details.append(f"may be outdated: {memory['outdated']}")
        if memory.get("code_changed"):
            details.append(f"since it was said, {memory['code_changed']}")
        if memory.get("renamed"):
            details.append(memory["renamed"])
        indent = "\n" + " " * (len(memory["id"]) + 2)
        content = inert(memory["content"]).replace("\n", indent)
        typer.echo(f"{typer.style(memory['id'], fg='cyan')}  {content}{indent}", nl=False)
        typer.secho(inert(" · ".join(details)), dim=True)
