"""Prints a diff."""

from typing import Any

from helix_site.cli.common import say
from memory.phrasing import counted

PREVIEW_LINES = 30
_SIGNS = {"added": "+", "restored": "+", "edited": "~", "changed": "~", "purged": "!"}


def summary(diff: dict[str, Any]) -> str:
    parts = [f"{count:,} {kind}" for kind, count in diff["counts"].items()]
    if count := len(diff["scopes"]):
        parts.append(counted(count, "scope"))
    return ", ".join(parts) or "no changes"


def print_diff(diff: dict[str, Any], *, limit: int | None = None) -> None:
    for scope in diff["scopes"]:
        if scope["merged_into"]:
            say(f"~ {scope['before'] or scope['after']} is merged into {scope['merged_into']}")
        else:
            say(f"~ {scope['before']} became {scope['after']}" if scope["before"] else f"+ {scope['after']}")
    shown = diff["changes"][:limit]
    for change in shown:
        say(f"{_SIGNS.get(change['kind'], '-')} {change['id']}  {_describe(change)}")
    if more := diff["total"] - len(shown):
        say(f"…and {more:,} more.")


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
