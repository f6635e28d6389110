"""Defines `helix keys`: this home's identity, whom it trusts, and the store's passphrase."""

from pathlib import Path
from typing import Annotated

import typer

from helix_sdk.errors import HelixError
from helix_sdk.home import write_private
from helix_site.cli.common import AsJson, api, print_json, remark, say
from helix_site.cli.prompts import STRAND_PASSPHRASE, Yes, confirm, full_path, secret, who

app = typer.Typer()

MAX_IDENTITY_BYTES = 4096


@app.callback(invoke_without_command=True)
def keys(context: typer.Context, as_json: AsJson = False) -> None:
    """Show this home's public key and the keys that it trusts."""
    if context.invoked_subcommand:
        return
    found = api("GET", "/keys")
    if as_json:
        print_json(found)
        return
    say(f"Public key:  {found['own']['key']}")
    say(f"Fingerprint: {found['own']['fingerprint']}")
    for author in found["trusted"]:
        say(f"  {who(author)}")
    remark("" if found["has_recovery_code"] else "There is no recovery code yet: run `helix keys recovery-code`.")


@app.command()
def trust(key: str, name: Annotated[str, typer.Option(help="What to call them here.")] = "") -> None:
    """Accept files signed by this public key without asking."""
    say(who(api("POST", "/keys/trusted", {"key": key, "name": name})))


@app.command()
def distrust(key: Annotated[str, typer.Argument(help="A key, fingerprint or name.")]) -> None:
    """Ask again before taking files signed by this key."""
    api("DELETE", "/keys/trusted", key=key)
    say("No longer trusted.")


@app.command()
def export(file: Path, yes: Yes = False) -> None:
    """Write this home's secret identity key to a file. A passphrase protects it."""
    file = Path(full_path(file))
    try:
        if file.exists():
            confirm(f"Overwrite {file}?", yes=yes)
        passphrase = secret("A passphrase for the file", STRAND_PASSPHRASE, is_new=True)
        write_private(file, api("POST", "/keys/identity/export", {"passphrase": passphrase})["text"])
    except OSError as error:
        raise HelixError(f"{file} cannot be written: {error.strerror}.", "Check the path.") from None
    say(f"Wrote {file}. With it and its passphrase, anyone can sign as you and read what is sent to you.")


@app.command("import")
def import_identity(file: Path, yes: Yes = False) -> None:
    """Take on the identity in a file. It comes from `helix keys export`."""
    try:
        with Path(full_path(file)).open(encoding="utf-8", errors="replace") as opened:
            text = opened.read(MAX_IDENTITY_BYTES)
    except OSError as error:
        raise HelixError(f"{file} cannot be read: {error.strerror}.", "Check the path.") from None
    confirm("Replace this home's identity? Files encrypted to the present one will no longer open.", yes=yes)
    passphrase = secret("The file's passphrase", STRAND_PASSPHRASE)
    say(f"This home is now {who(api('POST', '/keys/identity/import', {'text': text, 'passphrase': passphrase}))}.")


@app.command()
def passphrase(
    remove: Annotated[bool, typer.Option("--remove", help="Use the OS keychain, or else a file, instead.")] = False,
) -> None:
    """Set or change the store's passphrase."""
    has_one = api("GET", "/status")["key_protection"] == "passphrase"
    current = secret("The current passphrase", "HELIX_PASSPHRASE") if has_one else ""
    new = "" if remove else secret("A new passphrase", "HELIX_NEW_PASSPHRASE", is_new=True)
    api("POST", "/keys/passphrase", {"current": current, "new": new})
    say(f"{'Removed' if remove else 'Changed'}. If you set HELIX_PASSPHRASE anywhere, change it there too.")


@app.command("recovery-code")
def recovery_code(yes: Yes = False) -> None:
    """Make a recovery code. It opens the store if its passphrase or keychain entry is lost."""
    if api("GET", "/keys")["has_recovery_code"]:
        confirm("Make a new recovery code? The present one will stop working.", yes=yes)
    say(api("POST", "/keys/recovery-code")["code"])
    remark("Keep it away from this machine. It is not shown again; `helix recover` asks for it.")
