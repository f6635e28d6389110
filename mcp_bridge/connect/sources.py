"""Finds what is on this machine that `helix ingest` could learn from. It looks only in the agents' usual places."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from os.path import lexists
from pathlib import Path
from typing import Literal

from mcp_bridge.connect.clients import claude_folder, codex_folder, gemini_folder
from mcp_bridge.connect.machine import Machine

Kind = Literal["repository", "rules", "history", "memory", "export"]
MAX_REPOSITORIES = 12
MAX_COUNTED = 10_000
MAX_ARCHIVES = 30
_RULES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", ".cursorrules", ".cursor/rules", ".github/copilot-instructions.md")


@dataclass(frozen=True)
class FoundSource:
    path: str
    kind: Kind
    title: str
    files: int


def find_sources(machine: Machine, folder: Path | None = None) -> list[FoundSource]:
    """List the sources on this machine.

    Downloads is left alone on macOS, where looking would make the system ask for permission.
    """
    claude, codex = claude_folder(machine), codex_folder(machine)
    found = [
        *_repositories(machine, folder),
        *_counted(claude / "CLAUDE.md", "rules", "Your rules for Claude Code"),
        *_counted(codex / "AGENTS.md", "rules", "Your rules for Codex"),
        *_counted(gemini_folder(machine) / "GEMINI.md", "rules", "Your rules for Gemini CLI"),
        *_counted(claude / "projects", "history", "Claude Code's history and memory", "*/*.jsonl", "*/memory/*.md"),
        *_counted(codex / "sessions", "history", "Codex's history", "*/*/*/rollout-*"),
        *_gemini_chats(machine),
        *_counted(machine.folder("BASIC_MEMORY_HOME", "basic-memory"), "memory", "basic-memory's notes", "**/*.md"),
    ]
    if graph := machine.environment.get("MEMORY_FILE_PATH"):
        found += _counted(Path(graph), "memory", "The MCP memory server's graph")
    return found + ([] if machine.platform == "darwin" else list(_exports(machine.home / "Downloads")))


def _counted(path: Path, kind: Kind, title: str, *patterns: str) -> Iterator[FoundSource]:
    with suppress(OSError):
        matches = (match for pattern in patterns for match in path.glob(pattern))
        count = 0
        if patterns:
            count = sum(1 for _ in islice(matches, MAX_COUNTED))
        elif path.stat().st_size:
            count = 1
        if count:
            yield FoundSource(str(path), kind, title, count)


def _gemini_chats(machine: Machine) -> Iterator[FoundSource]:
    """List each project's folder of chats. The folder above holds tools' output too, which is no document."""
    with suppress(OSError):
        for chats in islice(sorted(gemini_folder(machine).glob("tmp/*/chats")), MAX_REPOSITORIES):
            yield from _counted(chats, "history", f"Gemini CLI's history of {chats.parent.name[:40]}", "session-*")


def _repositories(machine: Machine, folder: Path | None) -> list[FoundSource]:
    """List the current repository, then those with rules for agents that Claude Code has worked in."""
    here = next((each for each in (folder, *folder.parents) if lexists(each / ".git")), None) if folder else None
    worked_in: list[Path] = []
    with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
        state = json.loads((machine.folder("CLAUDE_CONFIG_DIR", "") / ".claude.json").read_bytes())
        worked_in = [Path(name) for name in state["projects"]][::-1]
    found = []
    for path in dict.fromkeys(filter(None, [here, *worked_in])):
        with suppress(OSError, ValueError):
            rules = sum((path / name).exists() for name in _RULES)
            if path.is_absolute() and (path / ".git").exists() and (rules or path == here):
                found.append(FoundSource(str(path), "repository", f"The repository {path.name}", rules))
    return found[:MAX_REPOSITORIES]


def _exports(downloads: Path) -> Iterator[FoundSource]:
    with suppress(OSError):
        for path in sorted(downloads.glob("*.zip"), key=lambda each: -each.lstat().st_mtime)[:MAX_ARCHIVES]:
            with (
                suppress(OSError, ValueError, zipfile.BadZipFile, NotImplementedError),
                zipfile.ZipFile(path) as archive,
            ):
                names = [name for name in archive.namelist() if name.startswith("conversations")]
                if count := sum(name.endswith(".json") for name in names):
                    yield FoundSource(str(path), "export", "A ChatGPT or Claude export", count)
