"""Asks the user questions.

`--yes` answers them, and without a terminal each becomes an error that says how to answer it.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from helix_sdk.errors import HelixError
from helix_site.cli.common import inert, remark

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Answer yes to every question.")]
Trust = Annotated[str, typer.Option(metavar="FINGERPRINT", help="Accept this author, and no other new one.")]

STRAND_PASSPHRASE = "HELIX_STRAND_PASSPHRASE"


def confirm(question: str, *, yes: bool, flag: str = "--yes") -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise HelixError(
            f"{question} There is no terminal to ask in, so nothing was changed.", f"Pass {flag} to go on."
        )
    if not typer.confirm(inert(question), err=True):
        raise HelixError("Nothing was changed.")


def will_ask(*, yes: bool) -> bool:
    return not yes and sys.stdin.isatty()


def secret(label: str, variable: str, *, is_new: bool = False) -> str:
    """Read a secret from the environment, or else the terminal."""
    if value := os.environ.get(variable):
        return value
    if not sys.stdin.isatty():
        raise HelixError(f"{label} is needed, and there is no terminal to ask in.", f"Set {variable}.")
    return str(typer.prompt(label, hide_input=True, confirmation_prompt=is_new, err=True))


def vouch(author: dict[str, Any], *, trust: str, yes: bool) -> str:
    """Return the fingerprint that the user accepts. The daemon checks it against the file."""
    if trust or author["is_trusted"]:
        return trust
    question = f"It is signed by a new key, with the fingerprint {author['fingerprint']}. Trust it?"
    confirm(question, yes=yes, flag="--trust FINGERPRINT, or --yes for any author,")
    if yes:
        remark(f"Trusting a new key: {author['fingerprint']}")
    return str(author["fingerprint"])


def who(author: dict[str, Any]) -> str:
    trust = "trusted" if author["is_trusted"] else "not trusted"
    standing = "you" if author["is_own"] else trust
    return f"{author['name']} {author['fingerprint']} ({standing})".strip()


def full_path(path: Path) -> str:
    with suppress(RuntimeError):  # `~draft.md` names a file, not a user's home.
        path = path.expanduser()
    return str(path.absolute())
