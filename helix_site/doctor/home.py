"""Checks the home folder. They need no daemon, so they still help when it cannot start."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace

from helix_sdk.home import Home
from helix_site.doctor.check import Check
from strands import placement

LOW_DISK_BYTES = 200 * 1024 * 1024
_NOT_THE_TEAMS = "It covers this home's own file, not the team's memories."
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
    if warning := placement.warning(home.path):
        problem, _, fix = warning.partition(". ")
        yield Check("location", "warning", f"{problem}.", fix)
    try:
        key = _KEYS[json.loads(home.key.read_bytes())["protection"]]
        yield replace(key, detail=f"{key.detail} {_NOT_THE_TEAMS}") if home.team.exists() else key
    except (OSError, ValueError, KeyError, TypeError):
        if os.path.lexists(home.key) or os.path.lexists(home.store):
            fix = f"Put back a good copy of {home.key.name}, or run `helix recover`."
            yield Check("key", "failed", f"{home.key} is missing or damaged.", fix)


def _folder(home: Home) -> Check:
    path = home.path
    if not (os.access(path, os.W_OK | os.X_OK) and path.is_dir()):
        return Check("home", "failed", f"{path} is not a folder that you can write to.", "Change it, or HELIX_HOME.")
    if (free := shutil.disk_usage(path).free) < LOW_DISK_BYTES:
        return Check("home", "warning", f"Only {free // 2**20} MB is free at {path}.", "Free some space.")
    if sys.platform != "win32" and path.stat().st_mode & 0o077:
        return Check("home", "warning", f"Other users can open {path}.", "Run `chmod 700` on it.")
    return Check("home", "ok", str(path))
