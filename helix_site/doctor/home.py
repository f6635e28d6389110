"""Checks of the home folder. They need no daemon, so they still help when it cannot start."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from helix_sdk.home import Home
from helix_site.doctor.check import Check

LOW_DISK_BYTES = 200 * 1024 * 1024
_SYNCED = re.compile(
    r"(Dropbox|OneDrive|Google ?Drive|My Drive|iCloud ?Drive|Mobile Documents|CloudStorage|Nextcloud)\b"
)
_NETWORK_SYSTEMS = ("nfs", "cifs", "smb", "fuse.sshfs", "fuse.rclone", "afs")
_MOVE = "Point HELIX_HOME at a local folder, and share through `helix export` and `helix merge`, or `helix sync`."
_KEYS = {
    "passphrase": Check(
        "key", "ok", "Under your passphrase. A copy of the folder or the disk cannot be read without it."
    ),
    "keychain": Check(
        "key", "ok", "In the OS keychain. A copy of the folder cannot be read; a program running as you can read it."
    ),
    "file": Check(
        "key",
        "warning",
        "In an owner-only file beside the store. That stops other users, but not someone who copies the whole folder.",
        "Run `helix stop`, then start Helix with HELIX_PASSPHRASE set.",
    ),
}


def check_home(home: Home) -> Iterator[Check]:
    yield _folder(home)
    if service := shared_by(home.path):
        yield Check("location", "warning", f"The home is on {service}, which can corrupt a live database.", _MOVE)
    try:
        yield _KEYS[json.loads(home.key.read_bytes())["protection"]]
    except (OSError, ValueError, KeyError, TypeError):
        if os.path.lexists(home.key) or os.path.lexists(home.store):
            fix = f"Put back a good copy of {home.key.name}. The store cannot be read without it."
            yield Check("key", "failed", f"{home.key} is missing or damaged.", fix)


def shared_by(path: Path, mounts: Path = Path("/proc/mounts")) -> str:
    """The sync service or network file system that holds the path, if any."""
    real = path.resolve()
    if synced := next(filter(None, map(_SYNCED.match, real.parts)), None):
        return "iCloud" if synced[1] == "Mobile Documents" else synced[1]
    if real.drive.startswith("\\\\"):
        return "a network share"
    with suppress(OSError, IndexError):
        rows = [line.split() for line in mounts.read_text(errors="replace").splitlines()]
        systems = {Path(row[1].replace("\\040", " ")): row[2] for row in rows}
        system = next((systems[folder] for folder in (real, *real.parents) if folder in systems), "")
        if system.startswith(_NETWORK_SYSTEMS):
            return f"a network file system ({system})"
    return ""


def _folder(home: Home) -> Check:
    path = home.path
    if not (os.access(path, os.W_OK | os.X_OK) and path.is_dir()):
        return Check("home", "failed", f"{path} is not a folder that you can write to.", "Change it, or HELIX_HOME.")
    if (free := shutil.disk_usage(path).free) < LOW_DISK_BYTES:
        return Check("home", "warning", f"Only {free // 2**20} MB is free at {path}.", "Free some space.")
    if sys.platform != "win32" and path.stat().st_mode & 0o077:
        return Check("home", "warning", f"Other users can open {path}.", "Run `chmod 700` on it.")
    return Check("home", "ok", str(path))
