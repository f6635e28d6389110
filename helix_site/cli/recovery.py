"""Defines the commands for backups, repair and the recovery code.

A store that does not open has no daemon, so these can also work without one.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from helix_sdk.errors import HelixError
from helix_sdk.files import advice
from helix_sdk.home import Home
from helix_site.cli.changes import show_replacement
from helix_site.cli.common import AsJson, api, print_json, remark, say
from helix_site.cli.progress import follow
from helix_site.cli.prompts import Yes, confirm, secret, will_ask
from memory.core import errors

app = typer.Typer()
backups_app = typer.Typer()
app.add_typer(backups_app, name="backups")

_REPAIR_LABELS = {
    "from_history": "Memories brought back from their history",
    "from_text": "Memories that are whole, but lost some of their history",
    "shortened_versions": "Versions that lost revisions",
    "lost": "Memories lost with their scope",
}


@backups_app.callback(invoke_without_command=True)
def list_backups(context: typer.Context, as_json: AsJson = False) -> None:
    """List the store's backups, newest first."""
    if Home.default().team.exists():
        remark("These hold this home's tokens, keys and settings. Back up the team's memories with `helix export`.")
    if context.invoked_subcommand:
        return
    from strands import backups

    found = backups.listed(Home.default())
    if as_json:
        print_json([{**asdict(each), "at": each.at.isoformat()} for each in found])
        return
    for each in found:
        say(f"{each.name}  {each.at.astimezone():%Y-%m-%d %H:%M}  {each.size:,} bytes")
    if not found:
        say("There are no backups yet. One is made each day, or now with `helix backups make`.")


@backups_app.command()
def make() -> None:
    """Back up the store now."""
    say(f"Made {follow(api('POST', '/backups'), 'Backing up')['name']}.")


@backups_app.command()
def restore(name: Annotated[str, typer.Argument(help="Default: the newest.")] = "", yes: Yes = False) -> None:
    """Go back to a backup. It is verified first, and the present store is kept."""
    from strands import backups

    home = Home.default()
    usable = [each.name for each in backups.listed(home) if each.reason != backups.DAMAGED]
    name = name or next(iter(usable), "")
    if name not in usable:
        raise HelixError("There is no such backup.", "`helix backups` lists them.")
    previewed = None
    if will_ask(yes=yes):
        with suppress(HelixError):  # A damaged store has no preview, and most needs the restore.
            previewed = show_replacement(follow(api("POST", f"/backups/{name}/preview"), "Comparing"))
    confirm(f"Replace the store with {name}?", yes=yes)
    try:
        earlier = follow(api("POST", f"/backups/{name}/restore", previewed=previewed), "Restoring")["name"]
    except HelixError as error:
        if error.code != "unavailable":
            raise
        _require_room(home.backups / name)
        with _stopped(home):
            earlier = backups.swap_in(home, name, _key(home)[0]).name
    say(f"Restored {name}. The store that it replaced is kept as {earlier}.")


@app.command()
def repair(yes: Yes = False) -> None:
    """Move all that can be read of a damaged store into a new one. The damaged file is kept."""
    from strands import salvage

    if not (home := Home.default()).store.exists():
        raise HelixError(f"There is no store at {home.store}.", "`helix backups restore` brings one back.")
    _require_room(home.store)
    confirm("Stop Helix, and rewrite the store? Every memory is embedded again afterwards.", yes=yes)
    with _stopped(home):
        key, passphrase = _key(home)
        salvaged = salvage.salvage(home, key)
    if passphrase:
        api("POST", "/daemon/unlock", {"passphrase": passphrase})
    repaired = {} if home.team.exists() else follow(api("POST", "/mend"), "Repairing")  # A team's are not in this file.
    say(f"Repaired. The damaged store is kept as {salvaged.kept_as}.")
    for name, outcome in _REPAIR_LABELS.items():
        if repaired.get(name):
            say(f"{outcome}: {repaired[name]:,}")
    for place in repaired.get("remaining", ()):
        say(f"A copy of a purged memory remains: {place}")
    if salvaged.incomplete:
        say(f"These tables lost rows, so check what they held: {', '.join(salvaged.incomplete)}")


@app.command()
def recover() -> None:
    """Open the store with its recovery code, and protect it anew."""
    from strands import recovery

    code = secret("The recovery code", "HELIX_RECOVERY_CODE")
    passphrase = os.environ.get("HELIX_NEW_PASSPHRASE") or os.environ.get("HELIX_PASSPHRASE", "")
    if not passphrase and sys.stdin.isatty():
        question = "A new passphrase (none: use the OS keychain)"
        passphrase = typer.prompt(question, "", hide_input=True, confirmation_prompt=True, show_default=False)
    with _stopped(home := Home.default()):
        recovery.recover(home, code=code, passphrase=passphrase)
    say(f"Recovered. The store now has {'the new' if passphrase else 'no'} passphrase.")


def _require_room(copied: Path) -> None:
    """Require enough free disk for a copy.

    Call this before stopping the daemon, which can still serve reads on a full disk but could not start again.
    """
    if shutil.disk_usage(copied).free < (size := copied.stat().st_size):
        raise HelixError(f"This needs {size // 2**20 + 1:,} MB of disk. Nothing was changed.", "Free some space.")


def _key(home: Home) -> tuple[bytes, str]:
    """Return the store's key, and the passphrase if it took one."""
    from strands import keys

    has_one = keys.protection(home) == keys.Protection.PASSPHRASE
    passphrase = secret("The store's passphrase", "HELIX_PASSPHRASE") if has_one else ""
    return keys.store_key(home, passphrase), passphrase


@contextmanager
def _stopped(home: Home) -> Iterator[None]:
    """Stop the daemon and hold its lock, so that no agent starts one meanwhile."""
    from filelock import FileLock, Timeout

    from helix_sdk import launcher

    launcher.stop(home)
    try:
        with FileLock(home.daemon_lock, timeout=launcher.STOP_SECONDS, mode=0o600):
            yield
    except errors.HelixError as error:
        raise HelixError(error.message, error.hint) from None
    except Timeout:
        raise HelixError("The daemon keeps running.", "Close your agents, run `helix stop`, and try again.") from None
    except OSError as error:
        raise HelixError(f"Helix cannot use {home.path}: {error.strerror}.", advice(error)) from None
