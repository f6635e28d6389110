"""Defines the commands for what only the owner can decide: the review queue, and purges."""

import sys
from typing import Annotated

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.common import AsJson, Scope, api, print_json, print_memories, remark, say
from helix_site.cli.memories import Ids

app = typer.Typer()
review = typer.Typer()
app.add_typer(review, name="review")


@review.callback(invoke_without_command=True)
def list_waiting(
    context: typer.Context,
    scope: Annotated[str, typer.Option(help="Default: every scope.")] = "*",
    limit: Annotated[int, typer.Option(min=1, help="At most 500 of each kind.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the memories that conflict or may be outdated."""
    if context.invoked_subcommand:
        return
    queue = api("GET", "/review", scope=scope, limit=limit)
    if as_json:
        print_json(queue)
        return
    for pair in queue["conflicts"]:
        older, newer = pair["older"]["id"], pair["newer"]["id"]
        say(f"Conflict: {pair['reason']}")
        print_memories([pair["older"], pair["newer"]])
        say(f"Settle it: helix review keep {older} | keep {newer} | keep {older} {newer}\n")
    for mark in queue["outdated"]:
        memory_id = mark["memory"]["id"]
        print_memories([mark["memory"]])
        say(f"Settle it: helix review confirm {memory_id} | helix forget {memory_id}\n")
    total, shown = queue["conflict_count"] + queue["outdated_count"], len(queue["conflicts"] + queue["outdated"])
    remark(f"{shown} of {total:,} shown." if total else "Nothing to review.")


@review.command()
def keep(ids: Annotated[list[str], typer.Argument(metavar="ID [ID]", help="The one to keep, or both.")]) -> None:
    """Settle a conflict. Keeping one supersedes those that it conflicts with."""
    if len(ids) > 2:
        raise HelixError("A conflict is between two memories.", "Give the one to keep, or both.")
    kept = api("GET", f"/memories/{ids[0]}")
    if not (others := ids[1:] or kept["conflicts_with"]):
        raise HelixError("That memory is in no conflict.", "`helix review` lists those that are.")
    choice = "both" if ids[1:] else "newer"
    for other in others:
        reply = api("POST", "/review/settle", {"older": other, "newer": kept["id"], "keep": choice})
        outcome = "Kept both." if ids[1:] else f"Kept {kept['id']}, which supersedes {other}."
        say(f"{outcome} To undo: helix undo {reply['version']}")


@review.command()
def confirm(ids: Ids) -> None:
    """Say that memories marked as outdated or changed still hold."""
    reply = api("POST", "/review/confirm", {"ids": ids})
    say(f"Confirmed {', '.join(reply['ids'])}." if reply["version"] else "Not marked as outdated or changed.")


@app.command()
def purge(
    ids: Ids,
    scope: Scope = "",
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    as_json: AsJson = False,
) -> None:
    """Erase memories and their history for good.

    `forget` is the one that can be undone."""
    if not yes and sys.stdin.isatty():
        print_memories([api("GET", f"/memories/{memory_id}") for memory_id in ids])
        for line in api("POST", "/purge/preview", {"ids": ids, "scope": scope})["erased"]:
            say(f"Also erased: {line}")
        typer.confirm("Erase for good?", abort=True)
    before = _backup_names()
    reply = api("POST", "/purge", {"ids": ids, "scope": scope})
    after = _backup_names()
    deleted, made = sorted(before - after), sorted(after - before)
    if as_json:
        print_json({**reply, "deleted_backups": deleted, "new_backups": made})
        return
    say(f"Purged {', '.join(reply['ids'])}.")
    say("Erased for good: the text and every earlier wording, in the store, its history and its indexes.")
    for name in deleted:
        say(f"Deleted the backup {name}.")
    for name in made:
        say(f"Made the backup {name}, which is without it.")
    for place in reply["remaining"]:
        say(f"A copy remains: {place}")


def _backup_names() -> set[str]:
    return {backup["name"] for backup in api("GET", "/backups")}
