"""Defines commands that read and change memories."""

import re
import sys
from enum import StrEnum
from itertools import groupby
from operator import itemgetter
from typing import Annotated, Any

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.changes import one_line
from helix_site.cli.common import AllScopes, AsJson, Scope, api, print_json, print_memories, remark, say, when_and_who
from memory.core.encoding import encoding_of
from memory.core.vocabulary import MemoryType, Status

app = typer.Typer()

Ids = Annotated[list[str], typer.Argument(metavar="ID...")]
StatusChoice = StrEnum("StatusChoice", [*Status, "any"])  # type: ignore[misc]
_ID = re.compile(r"[0-9a-hjkmnp-tv-z]{12}")


@app.command()
def note(
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help="`-` reads standard input.")],
    scope: Scope = "",
    type: Annotated[MemoryType | None, typer.Option(help="Default: inferred.")] = None,
    replaces: Annotated[list[str] | None, typer.Option(help="The id of a memory that this outdates.")] = None,
    as_json: AsJson = False,
) -> None:
    """Remember something. Prints its id."""
    text = _standard_input() if words == ["-"] else " ".join(words)
    reply = api("POST", "/memories", {"content": text, "scope": scope, "type": type, "replaces": replaces or []})
    memory = reply["memory"]
    if as_json:
        print_json(memory)
        return
    say(memory["id"])
    remark(f"{'Saved' if reply['is_new'] else 'Already known'} in {memory['scope']}, with the type {memory['type']}.")
    if secrets := reply.get("secrets_removed"):
        remark("A secret in it was left out." if secrets == 1 else f"{secrets} secrets in it were left out.")


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(metavar="QUERY")],
    scope: Scope = "",
    all_scopes: AllScopes = False,
    k: Annotated[int, typer.Option("-k", "--k", "--limit", min=1, help="The most results.")] = 8,
    type: Annotated[list[MemoryType] | None, typer.Option()] = None,
    as_of: Annotated[str, typer.Option(help="A date: search what was held true then.")] = "",
    explain: Annotated[bool, typer.Option("--explain", help="Show the parts of each score.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find memories by meaning and by keyword."""
    query = {"query": " ".join(words), "scope": "*" if all_scopes else scope, "k": k, "as_of": as_of}
    reply = api("POST", "/search", {**query, "types": type or []})
    if as_json:
        print_json(reply)
        return
    for memory in reply["memories"]:
        print_memories([memory])
        if explain:
            say(" " * 14 + "  ".join(f"{part} {value:.2f}" for part, value in memory["score"].items()))
    remark(reply["notice"])
    if not reply["memories"] and not all_scopes:
        remark(f"That was in {reply['scope']}; --all looks in every scope.")


@app.command()
def context(
    scope: Scope = "",
    task: Annotated[str, typer.Option(help="What you are about to do.")] = "",
    budget: Annotated[int | None, typer.Option("--budget", "--budget-tokens", help="In tokens.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the briefing that an agent gets."""
    reply = api("POST", "/tools/memory_context", {"scope": scope, "task": task, "budget_tokens": budget})
    if as_json:
        print_json(reply)
    else:
        say(reply["context"])


@app.command("list")
def list_memories(
    scope: Scope = "",
    all_scopes: AllScopes = False,
    type: Annotated[list[MemoryType] | None, typer.Option()] = None,
    status: StatusChoice = StatusChoice["active"],
    limit: Annotated[int, typer.Option(min=1, help="At most 500.")] = 50,
    cursor: Annotated[str, typer.Option(help="Where the last page ended.")] = "",
    as_json: AsJson = False,
) -> None:
    """List memories, newest first."""
    scope = "*" if all_scopes else scope
    reply = api("GET", "/memories", scope=scope, type=type, status=status, limit=limit, cursor=cursor)
    if as_json:
        print_json(reply)
        return
    print_memories(reply["memories"])
    if reply["next_cursor"]:
        remark(f"{len(reply['memories'])} of {reply['total']:,}. For more, add --cursor {reply['next_cursor']}.")
    elif not reply["memories"]:
        remark("Nothing here." if all_scopes else f"Nothing in {reply['scope']}; --all looks in every scope.")


@app.command()
def show(memory_id: Annotated[str, typer.Argument(metavar="ID")], as_json: AsJson = False) -> None:
    """Show one memory with its sources, links and revisions."""
    if not _ID.fullmatch(memory_id):
        raise HelixError("That is not a memory's id.", "Take the 12-character id from `helix search` or `helix list`.")
    memory = api("GET", f"/memories/{memory_id}")
    if as_json:
        print_json(memory)
        return
    print_memories([memory])
    if memory["code_changed"] or memory["outdated"]:
        say(f"If it still holds: helix review confirm {memory['id']}")
    say("Sources")
    for origin in memory["provenance"]:
        words = "own words" if origin["by_user"] else "inferred"
        say(f"  {when_and_who(origin['said_at'], origin['source'], origin['member'])}  {words}")
    if memory["links"]:
        say("Links")
    for link in memory["links"]:
        start, end = ("this", link["id"]) if link["is_outgoing"] else (link["id"], "this")
        say(f"  {start} {link['relation']} {end}: {one_line(link['content'])}")
    if memory["anchors"]:
        say("Checked against the code")
    for anchor in memory["anchors"]:
        place = "" if anchor["path"] in ("", anchor["name"]) else f", last seen at {anchor['path']}"
        say(f"  {anchor['kind']} {anchor['name']}{place}")
    say("Revisions")
    # One version may write a memory several times, and only its last state was ever seen.
    for version, (revision, *_) in groupby(memory["revisions"], itemgetter("version")):
        by = when_and_who(revision["at"], revision["actor"], revision["member"])
        say(f"  v{version}  {by}  {revision['action']}  ({revision['status']}) {one_line(revision['content'])}")


@app.command()
def forget(words: Annotated[list[str], typer.Argument(metavar="ID... | QUERY")], scope: Scope = "") -> None:
    """Hide memories from recall. A query forgets only one clear match."""
    target = {"id": words} if all(map(_ID.fullmatch, words)) else {"query": " ".join(words)}
    reply = api("POST", "/tools/memory_forget", {**target, "scope": scope})
    if candidates := reply.get("candidates"):
        print_memories(candidates)
        raise HelixError("No one memory clearly matches, so nothing was forgotten.", "Give the ids that you mean.")
    if not reply["removed"]:
        raise HelixError("No memory matches, so nothing was forgotten.", "`helix list` shows the ids.")
    say(f"Forgot {', '.join(reply['removed'])}. To undo: helix restore {' '.join(reply['removed'])}")


@app.command()
def restore(ids: Ids, scope: Scope = "") -> None:
    """Bring back forgotten, archived or superseded memories."""
    reply = api("POST", "/memories/restore", {"ids": ids, "scope": scope})
    say(f"Restored {', '.join(reply['ids'])}." if reply["version"] else "Already active.")


@app.command()
def pin(ids: Ids, as_json: AsJson = False) -> None:
    """Put memories first in every briefing. They do not fade, and no agent can replace them."""
    _set_pinned(ids, pinned=True, as_json=as_json)


@app.command()
def unpin(ids: Ids, as_json: AsJson = False) -> None:
    """Make pinned memories ordinary again."""
    _set_pinned(ids, pinned=False, as_json=as_json)


@app.command()
def move(
    words: Annotated[list[str], typer.Argument(metavar="ID... SCOPE", help="SCOPE is `global` or `project:NAME`.")],
    to: Annotated[str, typer.Option("--to", "--scope", help="The scope, in place of the last argument.")] = "",
    as_json: AsJson = False,
) -> None:
    """Move memories to another scope."""
    *ids, scope = [*words, to] if to else words
    if not ids or not scope.strip() or (not to and _ID.fullmatch(scope)):
        raise HelixError("Give the ids, and then the scope to move them to.", "For example: helix move ID global")
    known = {each["name"] for each in api("GET", "/scopes")}
    reply = api("POST", "/memories/edit", {"ids": ids, "scope": scope})
    name = api("GET", f"/memories/{reply['ids'][0]}")["scope"]
    _report(reply, done=f"Moved {', '.join(reply['ids'])} to {name}.", needless=f"Already in {name}.", as_json=as_json)
    if name not in known:
        remark(f"{name} is a new scope. `helix scopes` lists the others.")


def _set_pinned(ids: list[str], *, pinned: bool, as_json: bool) -> None:
    reply = api("POST", "/memories/edit", {"ids": ids, "pinned": pinned})
    verb, needless = ("Pinned", "Already pinned.") if pinned else ("Unpinned", "Not pinned.")
    _report(reply, done=f"{verb} {', '.join(reply['ids'])}.", needless=needless, as_json=as_json)


def _report(reply: dict[str, Any], *, done: str, needless: str, as_json: bool) -> None:
    if as_json:
        print_json(reply)
    else:
        say(f"{done} To undo: helix undo {reply['version']}" if reply["version"] else needless)


def _standard_input() -> str:
    data = sys.stdin.buffer.read()
    return data.decode(encoding_of(data), "replace")
