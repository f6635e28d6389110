"""Starts the daemon at login, for agents that connect over HTTP and so cannot start it themselves."""

import hashlib
import os
import plistlib
import sys
from pathlib import Path

from helix_sdk.errors import HelixError
from helix_sdk.home import Home
from helix_sdk.launcher import DAEMON_ARGUMENTS
from helix_sdk.version import ALREADY_RUNNING
from mcp_bridge.connect.config_file import write_whole
from mcp_bridge.connect.entries import environment_for
from mcp_bridge.connect.machine import Machine


def file_for(home: Home, machine: Machine) -> Path:
    """Return the path of this home's own autostart file."""
    name = f"helix-{hashlib.sha256(os.fsencode(home.path)).hexdigest()[:8]}"
    if machine.is_windows:
        return machine.applications / f"Microsoft/Windows/Start Menu/Programs/Startup/{name}.cmd"
    if machine.platform == "darwin":
        return machine.home / f"Library/LaunchAgents/{name}.plist"
    return machine.dot_config / f"systemd/user/{name}.service"


def set_enabled(home: Home, machine: Machine, *, enabled: bool) -> Path:
    path, environment = file_for(home, machine), environment_for(home, machine)
    wanted = path.parent / "default.target.wants" / path.name  # The link that `systemctl --user enable` makes.
    try:
        wanted.unlink(missing_ok=True)
        if not enabled:
            path.unlink(missing_ok=True)
        elif machine.is_windows:
            write_whole(path, _batch_file(environment), 0o644)
        elif machine.platform == "darwin":
            job = {"ProgramArguments": [sys.executable, *DAEMON_ARGUMENTS], "EnvironmentVariables": environment}
            write_whole(path, plistlib.dumps({"Label": path.stem, "RunAtLoad": True, **job}), 0o644)
        else:
            write_whole(path, _unit(environment), 0o644)
            wanted.parent.mkdir(exist_ok=True)
            wanted.symlink_to(path)
    except OSError as error:
        raise HelixError(f"Cannot change {path}: {error.strerror}.", "Check its folder.", code="invalid") from None
    return path


def _unit(environment: dict[str, str]) -> bytes:
    def quoted(text: str) -> str:
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'

    lines = [
        "[Unit]",
        "Description=Helix, the memory of your coding agents",
        "[Service]",
        *(f"Environment={quoted(f'{name}={value}')}" for name, value in environment.items()),
        f"ExecStart={quoted(sys.executable)} {' '.join(DAEMON_ARGUMENTS)}",
        f"SuccessExitStatus={ALREADY_RUNNING}",
        "Restart=on-failure",
        "RestartSec=10",
        "[Install]",
        "WantedBy=default.target",
    ]
    return os.fsencode("\n".join(lines) + "\n")


def _batch_file(environment: dict[str, str]) -> bytes:
    windowless = Path(sys.executable).with_name("pythonw.exe")
    lines = [
        "@echo off",
        "chcp 65001 >nul",  # This file is UTF-8.
        *(f'set "{name}={value}"' for name, value in environment.items()),
        f'start "" "{windowless}" {" ".join(DAEMON_ARGUMENTS)}',
    ]
    return ("\r\n".join(lines) + "\r\n").replace("%", "%%").encode()
