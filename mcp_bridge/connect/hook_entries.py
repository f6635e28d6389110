"""Installs and removes one home's entries among an agent's hooks."""

import re
import shlex
from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any

from mcp_bridge.connect.config_file import ConfigFile
from mcp_bridge.connect.entries import option_in
from mcp_bridge.connect.jsonc import Key
from mcp_bridge.connect.machine import Machine
from mcp_bridge.hooks.names import CAPTURE, HOOKS, WORK

TIMEOUT_SECONDS = 5
_OURS = re.compile(r"""helix-mcp(\.exe)?["']? hook\b""", re.IGNORECASE)
_PLAIN = re.compile(r"[\w:/.-]+")
_POWERSHELL_QUOTE = re.compile("['‘’‚‛]")  # It takes the curly ones for quotes too.
_POWERSHELL_WORD = re.compile(r"'((?:[^']|'')*)'|(\S+)")

IsHome = Callable[[str], bool]  # Given the home that a hook names.


class Capture(Enum):
    """How much is captured. Each value is the flags that say so."""

    OFF = ()
    PROMPTS = (CAPTURE,)  # All that the first release asked consent for.
    WORK = (WORK, CAPTURE)


def shell_command(words: list[str], agent: str, machine: Machine) -> str:
    """Quote a command for the shell that the agent runs its hooks in."""
    if not machine.is_windows:
        return shlex.join(words)
    # Git Bash and PowerShell both take forward slashes, and both would expand `$` and backticks in double quotes.
    slashed = [word.replace("\\", "/") for word in words]
    if agent == "claude-code" and _has_git_bash(machine):
        return shlex.join(slashed)
    quoted = [
        word if _PLAIN.fullmatch(word) else "'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", word) + "'" for word in slashed
    ]
    # To PowerShell, a line that starts with a quote is a string to print.
    return " ".join(quoted if quoted[0] == slashed[0] else ["&", *quoted])


def words_of(command: str) -> list[str]:
    """Split a command line that was written for any of the shells."""
    if command.startswith("& '") or "''" in command:
        words = _POWERSHELL_WORD.findall(command.removeprefix("& "))
        return [quoted.replace("''", "'") or plain for quoted, plain in words]
    try:
        return shlex.split(command)
    except ValueError:
        return command.split()


def capture_in(commands: list[str]) -> Capture:
    words = {word for command in commands for word in words_of(command)}
    if CAPTURE not in words:
        return Capture.OFF
    return Capture.WORK if WORK in words else Capture.PROMPTS


def install(config: ConfigFile, agent: str, command: str, is_home: IsHome) -> None:
    """Add the hooks that the command has a use for, and remove the others."""
    if agent == "cursor" and config.get("version") is None:
        config.add(["version"], 1)
    for event, hook in HOOKS[agent].items():
        if hook.needs_capture and capture_in([command]) is not Capture.WORK:
            _remove(config, event, is_home)
        elif path := next(_own_paths(config, event, is_home), None):
            config.put([*path, "command"], command)
        else:
            config.put(["hooks", event, len(_items(config.get("hooks", event)))], _entry(agent, command, hook.tools))


def uninstall(config: ConfigFile, agent: str, is_home: IsHome) -> None:
    for event in HOOKS[agent]:
        _remove(config, event, is_home)
    if ["version"] in config.made and config.get() == {"version": 1}:
        config.remove(["version"])


def installed(config: ConfigFile, agent: str, is_home: IsHome) -> list[str]:
    return [config.get(*path, "command") for event in HOOKS[agent] for path in _own_paths(config, event, is_home)]


def _remove(config: ConfigFile, event: str, is_home: IsHome) -> None:
    while path := next(_own_paths(config, event, is_home), None):
        is_alone_in_group = len(path) > 3 and len(config.get(*path[:-1])) == 1
        config.remove(path[:3] if is_alone_in_group else path)


def _has_git_bash(machine: Machine) -> bool:
    """Tell whether Claude Code runs hooks in Git Bash. Without it, it uses PowerShell, as the other agents do."""
    return bool(machine.environment.get("CLAUDE_CODE_GIT_BASH_PATH")) or machine.has_program("git")


def _entry(agent: str, command: str, tools: str) -> dict[str, Any]:
    matcher = {"matcher": tools} if tools else {}
    if agent == "cursor":
        return {"command": command, **matcher}
    timeout = TIMEOUT_SECONDS * (1000 if agent == "gemini" else 1)
    return {**matcher, "hooks": [{"type": "command", "command": command, "timeout": timeout}]}


def _own_paths(config: ConfigFile, event: str, is_home: IsHome) -> Iterator[list[Key]]:
    for position, group in enumerate(_items(config.get("hooks", event))):
        if _is_ours(group, is_home):
            yield ["hooks", event, position]
        for inner, hook in enumerate(_items(group.get("hooks") if isinstance(group, dict) else None)):
            if _is_ours(hook, is_home):
                yield ["hooks", event, position, "hooks", inner]


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _is_ours(hook: Any, is_home: IsHome) -> bool:
    if not (isinstance(hook, dict) and _OURS.search(command := str(hook.get("command")))):
        return False
    words = words_of(command)
    return is_home(option_in(words, "--home") or option_in(words, "HELIX_HOME"))
