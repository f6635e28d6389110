"""Reads a version's number, and prints a diff."""

import re
from typing import Any

import typer

from helix_site.cli.common import say
from memory.core.phrasing import counted

PREVIEW_LINES = 30
_MARKERS = {"added": "+", "restored": "+", "edited": "~", "changed": "~", "purged": "!"}


def version_number(text: str) -> int:
    """Parse a version written as `12`, or as `v12`, which is how the log prints it."""
    if not re.fullmatch(r"v?[0-9]{1,18}", text):
        raise typer.BadParameter("A version is a number, such as 12 or v12. `helix log` lists them.")
    return int(text.removeprefix("v"))


def summary(diff: dict[str, Any]) -> str:
    parts = [f"{count:,} {kind}" for kind, count in diff["counts"].items()]
    if count := len(diff["scopes"]):
        parts.append(counted(count, "scope"))
    return ", ".join(parts) or "no changes"


def print_diff(diff: dict[str, Any], *, limit: int | None = None) -> None:
    for scope in diff["scopes"]:
        if scope["merged_into"]:
            say(f"~ {scope['before'] or scope['after']} is merged into {scope['merged_into']}")
        elif scope["is_removed"]:
            say(f"- {scope['after']}")
        elif scope["is_deleted"]:
            say(f"- {scope['after']} is deleted")
        elif scope["is_brought_back"]:
            say(f"+ {scope['after']} is back")
        elif scope["is_split_off"]:
            say(f"~ {scope['after']} is no longer merged")
        elif scope["before"] != scope["after"]:
            say(f"~ {scope['before']} became {scope['after']}" if scope["before"] else f"+ {scope['after']}")
        for verb, key in (("gains", "repositories_added"), ("loses", "repositories_removed")):
            if scope[key]:
                say(f"~ {scope['after']} {verb} the repository {', '.join(scope[key])}")
    # A new source or link matters least, and must not crowd a forgotten memory out of a preview.
    shown = sorted(diff["changes"], key=lambda change: change["kind"] == "changed")[:limit]
    for change in shown:
        say(f"{_MARKERS.get(change['kind'], '-')} {change['id']}  {_describe(change)}")
    if more := diff["total"] - len(shown):
        say(f"…and {more:,} more.")


def show_replacement(preview: dict[str, Any]) -> str:
    """Print what replacing the whole store would change, and return the fingerprint that ties the two together."""
    print_diff(preview["diff"], limit=PREVIEW_LINES)
    say(f"In all: {summary(preview['diff'])}.")
    if preview["syncs"]:
        say("This store syncs, so less than this may go: what other devices wrote or received comes back.")
    return str(preview["fingerprint"])


def one_line(text: str, width: int = 90) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else f"{line[: width - 1]}…"


def _describe(change: dict[str, Any]) -> str:
    before, after, kind = change["before"], change["after"], change["kind"]
    text = one_line((after or before or {}).get("content", ""), 200)
    if kind == "edited":
        return f"“{one_line(before['content'], 200)}” became “{text}”"
    if change["replaced_by"]:
        return f"“{text}” became “{one_line(change['replaced_by'], 200)}”"
    note = {"added": "", "changed": ", ".join(change["fields"])}.get(kind, kind)
    return f"({note}) {text}".strip() if note else text
