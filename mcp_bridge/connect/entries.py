"""Builds and reads Helix's own entry among an agent's MCP servers."""

import os
import re
import shutil
import sys
import sysconfig
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from helix_sdk.errors import HelixError
from helix_sdk.home import Home
from mcp_bridge.connect.clients import CODEX, OPENCODE, Shape
from mcp_bridge.connect.machine import Machine

SHIM = "helix-mcp"
DATABASE_VARIABLE = "HELIX_DATABASE_URL"  # It holds a password, and the home remembers it.
# A port can pass from one home to another, so an entry with a URL says whose it is. The daemon does not read this.
_HOME_HEADER = "X-Helix-Home"
# Codex drops its environment, and a daemon that it starts must find the same models.
_CARRIED = ("HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME")
# These change from one login to the next or hold a password, so Codex is given their names, to pass them on itself.
_PASSED_ON = (
    *("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "HF_HUB_OFFLINE", "HF_ENDPOINT", "SSL_CERT_FILE"),
    *("HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy"),
)
_STDIO_KEYS = {"type", "command", "args", "env", "environment", "env_vars"}
_HTTP_KEYS = {"type", "transport", "url", "serverUrl", "oauth", "headers", "http_headers", "bearer_token_env_var"}
_THROWAWAY = re.compile(r"/archive-v\d+/|/pipx/\.cache/|/(\.cache|Caches)/pipx/")
_OWN_URL = re.compile(r"http://127\.0\.0\.1:\d+/mcp")
_OWN_TOKEN = re.compile(r"hx_[\w-]+|HELIX_TOKEN_\w+")


@dataclass(frozen=True)
class Wiring:
    """Describes an entry as read back, whatever its format."""

    command: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    url: str = ""
    token: str = ""  # Or the name of the variable that holds it.
    home: str = ""  # As the entry spells it, if it names one.
    agent: str = ""


def program(name: str) -> str:
    """Return the full path of one of this installation's commands, since a desktop app has a bare PATH."""
    folders = [sysconfig.get_path("scripts"), Path(sys.executable).parent]
    folders.append(sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")))
    for folder in folders:
        if found := shutil.which(name, path=str(folder)):
            return _lasting(Path(found).absolute())
    raise HelixError(f"`{name}` is missing from this installation.", "Install Helix again.", code="unavailable")


def _lasting(path: Path) -> str:
    if _THROWAWAY.search(path.as_posix()):
        raise HelixError(
            "Helix is running from a cache that uvx or pipx may delete, so an agent would lose it.",
            "Install it with `uv tool install` or `pipx install`, then connect again.",
            code="invalid",
        )
    return str(path)


def environment_for(home: Home, machine: Machine) -> dict[str, str]:
    carried = {name: machine.environment[name] for name in _CARRIED if machine.environment.get(name)}
    return {"HELIX_HOME": str(home.path), **carried}


def stdio_entry(shape: Shape, command: list[str], environment: dict[str, str], old: Any) -> dict[str, Any]:
    """Build a stdio entry, keeping what the user added to the old one, such as approvals or a longer timeout."""
    environment = {**(wiring_of(old) or Wiring()).environment, **environment}
    environment.pop(DATABASE_VARIABLE, None)
    if shape is OPENCODE:
        launch = {"command": command, "environment": environment}
    else:
        launch = {"command": command[0], "args": command[1:], "env": environment}
    if shape is CODEX:
        listed = list((old or {}).get("env_vars", ()))
        launch["env_vars"] = [*listed, *(name for name in _PASSED_ON if name not in listed)]
    return {**shape.stdio, **launch, **_additions(old)}


def http_entry(shape: Shape, url: str, token: str, home: Home, old: Any, *, by_variable: bool) -> dict[str, Any]:
    headers = {_HOME_HEADER: quote(os.fsencode(home.path))}
    proof: dict[str, Any]
    if by_variable and shape is CODEX:
        proof = {"bearer_token_env_var": token, shape.headers_key: headers}
    else:
        bearer = f"Bearer {shape.variable % token if by_variable else token}"
        proof = {shape.headers_key: {"Authorization": bearer, **headers}}
    return {**(shape.http or {}), shape.url_key: url, **proof, **_additions(old)}


def wiring_of(entry: Any) -> Wiring | None:
    """Parse an entry, or return None if it is not Helix's, since other servers go by that name too."""
    if not isinstance(entry, dict):
        return None
    command, arguments = entry.get("command"), entry.get("args")
    words = command if isinstance(command, list) else [command, *(arguments if isinstance(arguments, list) else [])]
    if words and SHIM in str(words[0]) and "serve" in words:
        variables = entry.get("env") or entry.get("environment")
        environment = {name: str(value) for name, value in variables.items()} if isinstance(variables, dict) else {}
        line = [str(word) for word in words]
        home = option_in(line, "--home") or environment.get("HELIX_HOME", "")
        return Wiring(line, environment, home=home, agent=option_in(line, "--agent"))
    url = str(entry.get("url") or entry.get("serverUrl"))
    token = _OWN_TOKEN.search(str([entry.get(key) for key in ("headers", "http_headers", "bearer_token_env_var")]))
    if not (token and _OWN_URL.fullmatch(url)):
        return None
    headers = entry.get("headers") or entry.get("http_headers")
    home = str(headers.get(_HOME_HEADER, "")) if isinstance(headers, dict) else ""
    return Wiring(url=url, token=token[0], home=unquote(home, errors="surrogateescape"))


def option_in(words: list[str], option: str) -> str:
    joined = (word.partition("=")[2] for word in words if word.startswith(f"{option}="))
    return next(joined, "") or dict(pairwise(words)).get(option, "")


def _additions(old: Any) -> dict[str, Any]:
    return {key: value for key, value in (old or {}).items() if key not in _STDIO_KEYS | _HTTP_KEYS}
