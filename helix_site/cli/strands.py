"""Defines commands about `.dna` files."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.changes import PREVIEW_LINES, print_diff, show_replacement, summary, version_number
from helix_site.cli.common import AsJson, api, print_json, remark, say
from helix_site.cli.progress import follow
from helix_site.cli.prompts import STRAND_PASSPHRASE, Trust, Yes, confirm, full_path, secret, vouch, who, will_ask
from memory.core.phrasing import memories

app = typer.Typer()

_PLAIN = {".md": "markdown", ".markdown": "markdown", ".jsonl": "jsonl"}


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="NAME.dna; or NAME.md or NAME.jsonl, which are not encrypted.")],
    scope: Annotated[list[str] | None, typer.Option(help="Only this scope. May be repeated.")] = None,
    to: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Encrypt to this public key. May be repeated.")
    ] = None,
    history: Annotated[
        bool, typer.Option(help="In a .dna file, keep earlier wordings and forgotten memories too.")
    ] = True,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Write the memory as one signed, encrypted file."""
    format = _PLAIN.get(file.suffix.lower(), "dna")
    if format != "dna" and to:
        raise HelixError(f"A {file.suffix} export is not encrypted, so it has no recipients.", "Name a .dna file.")
    if file.suffix != ".dna" and os.path.isfile(full_path(file)):  # noqa: PTH113 - It never raises.
        confirm(f"Overwrite {file}?", yes=yes)
    passphrase = os.environ.get(STRAND_PASSPHRASE, "")
    if format == "dna" and not to:
        passphrase = secret("A passphrase for the file", STRAND_PASSPHRASE, is_new=True)
    request = {"path": full_path(file), "format": format, "scopes": scope or [], "recipients": to or []}
    done = follow(
        api("POST", "/strands/export", {**request, "passphrase": passphrase, "history": history}), "Exporting"
    )
    if format == "dna" and history:
        remark("It holds the history, with the text of forgotten memories. For someone else, pass --no-history.")
    if as_json:
        print_json(done)
        return
    say(f"Exported {memories(done['memories'])} to {file} ({done['size']:,} bytes).")
    remark("" if format == "dna" else "It is not encrypted.")


@app.command()
def verify(file: Path, yes: Yes = False, as_json: AsJson = False) -> None:
    """Check a file's signature and every byte. Needs no passphrase."""
    found = _verified(file)
    if as_json:
        print_json(found)
        return
    manifest = found["manifest"]
    say(f"{file} is intact, and signed by {who(found['author'])}.")
    say(f"Strand {manifest['strand_id']} at version {manifest['version']:,} ({manifest['kind']}).")
    say(f"{memories(manifest['counts']['memories'])}, written {manifest['created_at'][:10]}.")


@app.command("import")
def import_strand(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Back up this store, then start it over.")] = False,
    trust: Trust = "",
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Restore a file into an empty store."""
    source = _trusted_source(file, trust=trust, yes=yes)
    previewed = ""
    if replace:
        if will_ask(yes=yes) and not as_json:
            previewed = show_replacement(follow(api("POST", "/strands/import/preview", source), "Comparing"))
        confirm("Replace every memory here with the file's? A backup is made first.", yes=yes)
    request = {**source, "replace": replace, "previewed": previewed}
    _report("Imported", follow(api("POST", "/strands/import", request), "Importing"), as_json)


@app.command()
def diff(
    first: Annotated[str, typer.Argument(metavar="FILE|VERSION")],
    second: Annotated[
        int | None, typer.Argument(parser=version_number, metavar="[VERSION]", help="Default: the present.")
    ] = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Compare the store with a file, or one version with another."""
    number = first.removeprefix("v")
    if number.isdecimal() and (second is not None or not Path(first).exists()):
        found = api("GET", "/history/diff", older=int(number), newer=second)
        sections = {f"From version {number} to {'now' if second is None else second}": found}
    else:
        found = _preview(_source(Path(first), _verified(Path(first))))
        sections = {"A merge would bring": found["merge"]["diff"], "Only here": found["only_here"]}
        remark(f"Signed by {who(found['author'])}.")
    if as_json:
        print_json(found)
        return
    for title, section in sections.items():
        say(f"{title}: {summary(section)}.")
        print_diff(section)


@app.command()
def merge(
    file: Path,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the preview, and change nothing.")] = False,
    no_purge: Annotated[bool, typer.Option("--no-purge", help="Keep what the other side purged.")] = False,
    trust: Trust = "",
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Combine a file with this store. It is one version, which can be undone."""
    source = _source(file, _verified(file)) if dry_run else _trusted_source(file, trust=trust, yes=yes)
    purges = "skip" if no_purge else "apply"
    previewed = ""
    if dry_run or not yes:
        found = _preview(source)
        preview, previewed = found["merge"], found["fingerprint"]
        if dry_run:
            _report("Would merge", preview, as_json, is_listed=True)
            return
        if not as_json:
            print_diff(preview["diff"], limit=PREVIEW_LINES)
        purged_ids = 0 if no_purge else preview["diff"]["counts"].get("purged", 0)
        if preview["diff"]["total"] or preview["diff"]["scopes"]:
            warning = f" It purges {memories(purged_ids)} for good; --no-purge keeps them." if purged_ids else ""
            confirm(f"Merge {summary(preview['diff'])}?{warning}", yes=False)
    done = follow(api("POST", "/strands/merge", {**source, "purges": purges, "previewed": previewed}), "Merging")
    _report("Merged", done, as_json, is_listed=yes)


def _verified(file: Path) -> dict[str, Any]:
    return dict(follow(api("POST", "/strands/verify", {"path": full_path(file)}), "Verifying"))


def _trusted_source(file: Path, *, trust: str, yes: bool) -> dict[str, str]:
    found = _verified(file)
    trust = vouch(found["author"], trust=trust, yes=yes)
    return {**_source(file, found), "trust": trust}


def _source(file: Path, found: dict[str, Any]) -> dict[str, str]:
    passphrase = secret("The file's passphrase", STRAND_PASSPHRASE) if found["needs_passphrase"] else ""
    return {"path": full_path(file), "passphrase": passphrase}


def _preview(source: dict[str, str]) -> dict[str, Any]:
    return dict(follow(api("POST", "/strands/diff", source), "Comparing"))


def _report(verb: str, outcome: dict[str, Any], as_json: bool, *, is_listed: bool = False) -> None:
    if as_json:
        print_json(outcome)
        return
    if is_listed:
        print_diff(outcome["diff"], limit=PREVIEW_LINES)
    say(
        f"{verb}: {summary(outcome['diff'])}."
        + (f" Now at version {outcome['version']}." if outcome["version"] else "")
    )
    if outcome["conflicts"]:
        say(f"The two sides corrected {memories(outcome['conflicts'])} differently. See `helix review`.")
    if outcome["redacted"]:
        say(f"Secrets were removed from {memories(outcome['redacted'])}.")
    if outcome["needs_embedding"] and outcome["version"]:
        remark("The file is from another embedding model, so vectors are being made anew. `helix wait` follows that.")
    for notice in outcome["notices"]:
        say(notice)
