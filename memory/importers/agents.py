"""Knows which files each coding agent loads by itself, with its default settings."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from fnmatch import fnmatchcase
from pathlib import PurePosixPath


class Reach(StrEnum):
    """Where an agent must be working to load a file that belongs to some folder."""

    HERE = "here"  # In that very folder.
    WITHIN = "within"  # In it or below it.
    ON_DEMAND = "on demand"  # Above it too: the agent loads the file when its work leads there.


@dataclass(frozen=True, slots=True, order=True)
class Loader:
    """A client that loads a file. `folder` is the one that the file belongs to, and is empty for the top."""

    client: str
    folder: str
    reach: Reach

    def covers(self, agent: str, folder: str) -> bool:
        if self.client != client_of(agent):
            return False
        own, working = PurePosixPath(self.folder), PurePosixPath(folder)
        if self.reach == Reach.HERE:
            return working == own
        return working.is_relative_to(own) or (self.reach == Reach.ON_DEMAND and own.is_relative_to(working))


@dataclass(frozen=True)
class _Files:
    """Files that a client loads. In a pattern, `*` matches slashes too."""

    patterns: tuple[str, ...]
    reach: Reach
    unless_beside: tuple[str, ...] = ()
    unless_above: tuple[str, ...] = ()  # In its folder, or in any folder above.


def _skills(*folders: str) -> tuple[str, ...]:
    return tuple(f".{folder}/skills/*/SKILL.md" for folder in folders)


def _first_of(*names: str, reach: Reach) -> list[_Files]:
    return [_Files((name,), reach, unless_beside=names[:index]) for index, name in enumerate(names)]


_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_COPILOT_FILE = ".github/copilot-instructions.md"
_ZED_FILES = (".rules", ".cursorrules", ".windsurfrules", ".clinerules", _COPILOT_FILE, "AGENT.md", "AGENTS.md")

_IN_PROJECT = {
    "claude-code": [
        _Files((*_CLAUDE_FILES, ".claude/rules/*.md", *_skills("claude")), Reach.ON_DEMAND),
        _Files(("AGENTS.md", ".claude/AGENTS.md"), Reach.ON_DEMAND, unless_above=_CLAUDE_FILES),
    ],
    "codex": [
        *_first_of("AGENTS.override.md", "AGENTS.md", reach=Reach.WITHIN),
        _Files(_skills("agents", "codex"), Reach.WITHIN),
    ],
    "gemini": [_Files(("GEMINI.md",), Reach.ON_DEMAND), _Files(_skills("gemini", "agents"), Reach.HERE)],
    "cursor": [
        _Files(("AGENTS.md", ".cursor/rules/*.mdc", *_skills("cursor", "agents", "claude", "codex")), Reach.ON_DEMAND),
        _Files((".cursorrules", "CLAUDE.md"), Reach.HERE),
    ],
    "vscode": [
        _Files((_COPILOT_FILE, ".github/instructions/*.instructions.md", "AGENTS.md"), Reach.HERE),
        _Files((*_CLAUDE_FILES, ".claude/rules/*.md", *_skills("github", "claude", "agents")), Reach.HERE),
    ],
    "windsurf": [
        _Files(("AGENTS.md", "agents.md", ".windsurf/rules/*.md", ".devin/rules/*.md"), Reach.ON_DEMAND),
        _Files((".windsurfrules", *_skills("windsurf", "devin", "agents")), Reach.HERE),
    ],
    "cline": [
        _Files((".clinerules", ".clinerules/*", ".cline/rules/*", "AGENTS.md"), Reach.HERE),
        _Files((".cursorrules", ".cursor/rules/*.mdc", ".windsurfrules"), Reach.HERE),
        _Files(_skills("cline", "claude", "agents"), Reach.HERE),
    ],
    "zed": [
        *_first_of(*_ZED_FILES, "CLAUDE.md", "GEMINI.md", reach=Reach.HERE),
        _Files(_skills("agents"), Reach.HERE),
    ],
    "opencode": [
        _Files(("AGENTS.md",), Reach.ON_DEMAND),
        _Files(("CLAUDE.md",), Reach.ON_DEMAND, unless_beside=("AGENTS.md",)),
        _Files((".opencode/skill/*/SKILL.md", *_skills("opencode", "claude", "agents")), Reach.WITHIN),
    ],
    "kiro": [_Files((".kiro/steering/*.md", "AGENTS.md", *_skills("kiro")), Reach.HERE)],
}
# Named from the home folder. These hold in every project.
_IN_HOME = {
    "claude-code": [_Files((".claude/CLAUDE.md", ".claude/rules/*.md", *_skills("claude")), Reach.WITHIN)],
    "codex": [
        *_first_of(".codex/AGENTS.override.md", ".codex/AGENTS.md", reach=Reach.WITHIN),
        _Files(_skills("codex"), Reach.WITHIN),
    ],
    "gemini": [_Files((".gemini/GEMINI.md", *_skills("gemini")), Reach.WITHIN)],
    "cursor": [_Files(_skills("claude", "codex"), Reach.WITHIN)],
    "vscode": [_Files((".claude/CLAUDE.md", ".claude/rules/*.md", *_skills("claude")), Reach.WITHIN)],
    "opencode": [
        _Files((".claude/CLAUDE.md",), Reach.WITHIN, unless_beside=(".config/opencode/AGENTS.md",)),
        _Files(_skills("claude"), Reach.WITHIN),
    ],
}
# Other agents show the model an `@path` as it is written.
FOLLOW_IMPORTS = ("claude-code", "gemini")

# Over MCP a client adds to its name, as in codex-mcp-client and cursor-vscode. The first match counts.
_OWN_NAMES = {
    "claude-code": "claude-code",
    "codex": "codex|chatgpt",
    "gemini": "gemini",
    "cursor": "cursor",
    "windsurf": "windsurf|devin|codeium",
    "cline": "cline",
    "zed": "zed",
    "opencode": "opencode",
    "kiro": "kiro",
    "vscode": "vscode|vs-code|visual-studio-code|code-oss|copilot",
}


def client_of(agent: str) -> str:
    """Return the client that goes by this name, or nothing if it is unknown."""
    name = "-".join(re.findall("[a-z0-9]+", agent.lower()))
    return next((client for client, names in _OWN_NAMES.items() if re.search(rf"\b({names})\b", name)), "")


def loaders_of(
    folder: str, name: str, exists: Callable[[str], bool], *, is_users_own: bool = False, any_case: bool = False
) -> Iterator[Loader]:
    """Yield the clients that load the file `name` of `folder`. `exists` is asked about files that take precedence."""
    own = PurePosixPath(folder)
    for client, kinds in (_IN_HOME if is_users_own else _IN_PROJECT).items():
        for files in kinds:
            if not any(_matches(name, pattern, any_case=any_case) for pattern in files.patterns):
                continue
            rivals = [own / rival for rival in files.unless_beside]
            rivals += [above / rival for above in (own, *own.parents) for rival in files.unless_above]
            if not any(exists(rival.as_posix()) for rival in rivals):
                yield Loader(client, folder, files.reach)


def _matches(name: str, pattern: str, *, any_case: bool) -> bool:
    return fnmatchcase(name.lower(), pattern.lower()) if any_case else fnmatchcase(name, pattern)
