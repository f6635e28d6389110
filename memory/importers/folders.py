"""Detects the formats of many files at once: those of a ZIP archive, an export or an agent's own folder."""

import re
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from memory.core.errors import InvalidInput
from memory.core.patterns import lazy_pattern
from memory.importers.detection import CHAT_EXPORTS, Part, UnknownFormat, detect
from memory.importers.files import ZIP_DAMAGE, File, is_plausible, too_expansive
from memory.importers.layout import is_candidate
from memory.importers.records import Skipped

Found = Part | Skipped

_AGENT_HISTORY = ("projects/*/*.jsonl", "projects/*/memory/*.md", "sessions/*/*/*/rollout-*", "archived_sessions/*")
_AGENT_HOME_PARTS = lazy_pattern(
    r"(projects|sessions|archived_sessions|rules)/.+|(CLAUDE|AGENTS|GEMINI)[.\w]*\.md", re.I
)


def is_agent_home(folder: Path) -> bool:
    """Recognise Claude Code's or Codex's own folder, which holds settings and sign-ins beside the history."""
    return any(next(folder.glob(pattern), None) for pattern in _AGENT_HISTORY)


def is_history_or_rules(name: str) -> bool:
    return bool(_AGENT_HOME_PARTS.fullmatch(name))


def in_archive(path: Path) -> list[Found]:
    try:
        # The archive stays open for as long as its files are held, and closes with the last of them.
        archive = zipfile.ZipFile(path)
    except ZIP_DAMAGE as error:
        raise InvalidInput(f"Cannot unpack {path.name}: it is damaged or cut short.", "Download it again.") from error
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    if any(member.flag_bits & 1 for member in members):
        raise InvalidInput(f"{path.name} is protected by a password.", "Unpack it, and ingest the folder.")
    wanted = [member for member in members if is_candidate(member.filename)]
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
        return Skipped("a file in no known format", file.name, is_file=True)
    except InvalidInput as error:
        return Skipped(str(error), file.name, problem=True, is_file=True)
    # A copy lets go of the cached head, which would add up over thousands of files.
    return replace(part, file=replace(file, _raw=None))


def _detect_all(files: Iterable[File]) -> list[Found]:
    return without_files_beside_exports([try_detect(replace(file)) for file in files])


def without_files_beside_exports(found: list[Found]) -> list[Found]:
    if not any(isinstance(part, Part) and part.format in CHAT_EXPORTS for part in found):
        return found
    return [
        Skipped("a file beside a chat export", part.file.name, is_file=True)
        if isinstance(part, Part) and part.format not in CHAT_EXPORTS
        else part
        for part in found
    ]
