"""Notices a home on storage that copies or shares files behind SQLite's back, which corrupts a live database."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

_SYNCED_FOLDER = re.compile(
    r"(Dropbox|OneDrive|Google ?Drive|My Drive|iCloud ?Drive|Mobile Documents|CloudStorage|Nextcloud)(?: [-(].*)?", re.I
)
_NETWORK = ("nfs", "cifs", "smb", "fuse.sshfs", "fuse.rclone", "afs", "ceph")


@cache
def warning(home: Path, mounts: Path = Path("/proc/mounts")) -> str:
    home = home.resolve()
    if not (place := _synced_folder(home) or _network_drive(home, mounts)):
        return ""
    return (
        f"HELIX_HOME is on {place}, where a live database can be corrupted. Move it to a local folder, and carry"
        " memories between machines with `helix export` and `helix merge`, or `helix sync`."
    )


def _synced_folder(home: Path) -> str:
    names = (match[1] for part in home.parts if (match := _SYNCED_FOLDER.fullmatch(part)))
    return next(names, "").replace("Mobile Documents", "iCloud")


def _network_drive(home: Path, mounts: Path) -> str:
    if home.drive.startswith("\\\\"):
        return "a network drive"
    kinds = {}
    with suppress(OSError, ValueError):
        for line in mounts.read_text(encoding="utf-8", errors="replace").splitlines():
            _, point, kind, *_ = line.split()
            kinds[Path(point.replace("\\040", " "))] = kind
    kind = next((kinds[folder] for folder in (home, *home.parents) if folder in kinds), "")
    return f"a network drive ({kind})" if kind.startswith(_NETWORK) else ""
