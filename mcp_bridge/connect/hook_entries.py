"""Installs and removes one home's entries among an agent's hooks."""

import re
import shlex
from collections.abc import Callable, Iterator
from typing import Any

from mcp_bridge.connect.config_file import ConfigFile
from mcp_bridge.connect.entries import option_in
from mcp_bridge.connect.jsonc import Key
from mcp_bridge.connect.machine import Machine
from mcp_bridge.hooks.events import EVENTS

TIMEOUT_SECONDS = 5
_OURS = re.compile(r"""helix-mcp(\.exe)?["']? hook\b""", re.IGNORECASE)

IsHome = Callable[[str], bool]  # Given the home that a hook names.


def shell_command(words: list[str], agent: str, machine: Machine) -> str:
    if not machine.is_windows:
        return shlex.join(words)
    # Forward slashes and double quotes mean the same to Git Bash, cmd and PowerShell.
    slashed = [word.replace("\\", "/") for word in words]
    line = " ".join(word if re.fullmatch(r"[\w:/.-]+", word) else f'"{word}"' for word in slashed)
    return f"& {line}" if agent == "gemini" and line.startswith('"') else line


def install(config: ConfigFile, agent: str, command: str, is_home: IsHome) -> None:
    if agent == "cursor" and config.get("version") is None:
        config.add(["version"], 1)
    for event in EVENTS[agent]:
        if path := next(_own_paths(config, event, is_home), None):
            config.put([*path, "command"], command)
        else:
            config.put(["hooks", event, len(_items(config.get("hooks", event)))], _entry(agent, command))


def uninstall(config: ConfigFile, agent: str, is_home: IsHome) -> None:
    for event in EVENTS[agent]:
        while path := next(_own_paths(config, event, is_home), None):
            is_alone_in_group = len(path) > 3 and len(config.get(*path[:-1])) == 1
            config.remove(path[:3] if is_alone_in_group else path)
    if ["version"] in config.made and config.get() == {"version": 1}:
        config.remove(["version"])


def installed(config: ConfigFile, agent: str, is_home: IsHome) -> list[str]:
    return [config.get(*path, "command") for event in EVENTS[agent] for path in _own_paths(config, event, is_home)]


def _entry(agent: str, command: str) -> dict[str, Any]:
    if agent == "cursor":
        return {"command": command}
    timeout = TIMEOUT_SECONDS * (1000 if agent == "gemini" else 1)
    return {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}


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
    try:
        words = shlex.split(command)
    except ValueError:
        words = command.split()
    return is_home(option_in(words, "--home") or option_in(words, "HELIX_HOME"))
