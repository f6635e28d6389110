"""Finds the files worth reading in a folder or a ZIP archive."""

import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from memory.core.errors import InvalidInput
from memory.importers.detection import CHAT_EXPORTS, Part, UnknownFormat, detect
from memory.importers.files import ZIP_DAMAGE, File, is_plausible, too_expansive
from memory.importers.records import Skipped

Found = Part | Skipped

_THIRD_PARTY_FOLDERS = {
    "node_modules",
    "vendor",
    "third_party",
    "site-packages",
    "venv",
    "dist",
    "build",
    "target",
    "__MACOSX",
}
# Source code is text too, so among many files the name picks the candidates and the content their format.
_CANDIDATE = re.compile(r".*\.(md|mdc|mdx|markdown|txt|json|jsonl|ndjson)(\.zst|\.gz)?", re.IGNORECASE)
_AGENT_HISTORY = ("projects/*/*.jsonl", "projects/*/memory/*.md", "sessions/*/*/*/rollout-*", "archived_sessions/*")
_AGENT_HOME_PARTS = {"projects", "sessions", "archived_sessions", "rules", "CLAUDE.md", "AGENTS.md"}


def walk(root: Path, hidden: Iterable[str] = ()) -> Iterator[Path]:
    """Yield files in a fixed order, skipping installed code, nested checkouts and hidden folders not in `hidden`."""
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(
            name
            for name in folders
            if name not in _THIRD_PARTY_FOLDERS
            and (name in hidden or not name.startswith("."))
            and not os.path.lexists(Path(parent, name, ".git"))
        )
        yield from (Path(parent, name) for name in sorted(names))


def is_inside(path: Path, root: Path) -> bool:
    """Tell whether this is an ordinary file that no symbolic link carries out of `root`."""
    try:
        return path.is_file() and path.resolve().is_relative_to(root.resolve())
    except (OSError, ValueError):
        return False


def is_agent_home(folder: Path) -> bool:
    """Recognise Claude Code's or Codex's own folder, which holds settings and sign-ins beside the history."""
    return any(next(folder.glob(pattern), None) for pattern in _AGENT_HISTORY)


def in_folder(root: Path) -> list[Found]:
    agent_home = is_agent_home(root)
    files: dict[Path, File] = {}
    for path in walk(root):
        name = path.relative_to(root)
        wanted = not agent_home or name.parts[0] in _AGENT_HOME_PARTS
        if wanted and _is_candidate(name.as_posix()) and is_inside(path, root):
            files.setdefault(path.resolve(), File.at(path, name.as_posix()))
    return _detect_all(files.values())


def in_archive(path: Path) -> list[Found]:
    try:
        # The archive stays open for as long as its files are held, and closes with the last of them.
        archive = zipfile.ZipFile(path)
    except ZIP_DAMAGE as error:
        raise InvalidInput(f"Cannot unpack {path.name}: it is damaged or cut short.", "Download it again.") from error
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    if any(member.flag_bits & 1 for member in members):
        raise InvalidInput(f"{path.name} is protected by a password.", "Unpack it, and ingest the folder.")
    wanted = [member for member in members if _is_candidate(member.filename)]
    # Python unpacks the other methods without a bound, whatever size a member claims.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in wanted):
        raise InvalidInput(f"{path.name} is packed by an unusual method.", "Unpack it, and ingest the folder.")
    if not is_plausible(path.stat().st_size, sum(member.file_size for member in wanted)):
        raise too_expansive(path.name)
    return _detect_all(
        File(each.filename.lstrip("/"), each.file_size, partial(archive.open, each), packed_size=each.compress_size)
        for each in wanted
    )


def try_detect(file: File) -> Found:
    try:
        part = detect(file)
    except UnknownFormat:
        return Skipped("a file in no known format", file.name)
    except InvalidInput as error:
        return Skipped(str(error), file.name, problem=True)
    # A copy lets go of the cached head, which would add up over thousands of files.
    return replace(part, file=replace(file, _raw=None))


def _is_candidate(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(_CANDIDATE.fullmatch(name)) and not path.name.startswith(".") and "tool-results" not in path.parts


def _detect_all(files: Iterable[File]) -> list[Found]:
    found = [try_detect(replace(file)) for file in files]
    if not any(isinstance(part, Part) and part.format in CHAT_EXPORTS for part in found):
        return found
    return [
        Skipped("a file beside a chat export", part.file.name)
        if isinstance(part, Part) and part.format not in CHAT_EXPORTS
        else part
        for part in found
    ]
