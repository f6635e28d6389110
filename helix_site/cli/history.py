"""Defines commands about the history."""

from typing import Annotated, Any

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.changes import PREVIEW_LINES, one_line, print_diff, summary, version_number
from helix_site.cli.common import AsJson, api, print_json, remark, say, when_and_who
from helix_site.cli.progress import follow
from helix_site.cli.prompts import Yes, confirm, will_ask

app = typer.Typer()

LISTED_PER_VERSION = 3  # By the daemon, whose modules a command does not import.
Version = Annotated[int, typer.Argument(parser=version_number, metavar="VERSION", help="As `helix log` shows it.")]


@app.command()
def log(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1)] = 20,
    before: Annotated[
        int | None, typer.Option(parser=version_number, metavar="VERSION", help="Start below this version.")
    ] = None,
    verify: Annotated[bool, typer.Option("--verify", help="First check the hash chain from its start.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the versions, newest first."""
    if verify and (broken := api("GET", "/history/verify")["first_broken_version"]):
        raise HelixError(f"The history was altered at version {broken}.", "Restore a backup from before it.")
    if verify:
        remark("The hash chain is intact.")
    entries = api("GET", "/history", limit=limit, before=before)
    if as_json:
        print_json(entries)
        return
    for entry in entries:
        say(f"v{entry['version']}  {when_and_who(entry['at'], entry['actor'], entry['member'])}  {entry['action']}")
        for touched in entry["touched"]:
            state = "" if touched["status"] == "active" else f"({touched['status']}) "
            say(f"    {touched['id']}  {state}{one_line(touched['text'])}")
        if entry["size"] > len(entry["touched"]) >= LISTED_PER_VERSION:
            say(f"    …`helix diff {entry['version'] - 1} {entry['version']}` shows all that it changed.")


@app.command()
def undo(version: Version) -> None:
    """Take back what one version changed, as a new version."""
    now = api("POST", f"/history/{version}/undo")["version"]
    say(f"Undid version {version}. Now at version {now}.")
    effect = api("GET", "/history/diff", older=now - 1, newer=now, limit=0)
    say(f"Its effect: {summary(effect)}. `helix undo {now}` takes this back.")


@app.command()
def rollback(
    version: Version,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Make every memory as it was at a version. That is a new version, so it can be undone.

    In a team's strand it takes back only your own changes.
    """

    def run(**choices: Any) -> dict[str, Any]:
        return dict(follow(api("POST", f"/history/{version}/rollback", **choices), "Rolling back"))

    asks = will_ask(yes=yes) and not (dry_run or as_json)
    preview = run(dry_run=True) if asks else {}
    if preview and (preview["diff"]["total"] or preview["diff"]["scopes"]):
        print_diff(preview["diff"], limit=PREVIEW_LINES)
        confirm(f"Roll back to version {version}: {summary(preview['diff'])}?", yes=False)
    done = run(dry_run=dry_run, previewed=preview.get("fingerprint"))
    if as_json:
        print_json(done)
        return
    if not asks:
        print_diff(done["diff"], limit=PREVIEW_LINES)
    say(f"{'Would roll' if dry_run else 'Rolled'} back to version {version}: {summary(done['diff'])}.")
    if done["kept"]:
        say(f"Left in place, since other members have built on them: {done['kept']:,} of your memories.")
    if done["version"]:
        say(f"Now at version {done['version']}. `helix undo {done['version']}` takes this back.")
