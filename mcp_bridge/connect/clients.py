"""Lists the agents that Helix can connect: where each keeps its config, and in what shape."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from helix_sdk.errors import HelixError
from mcp_bridge.connect.machine import Machine


@dataclass(frozen=True)
class Shape:
    """Describes how one config format spells a server."""

    key: str = "mcpServers"
    stdio: Mapping[str, Any] = field(default_factory=dict)
    http: Mapping[str, Any] | None = field(default_factory=dict)  # None if it takes no URL.
    url_key: str = "url"
    headers_key: str = "headers"
    variable: str = ""  # How a header names an environment variable, if it can.


@dataclass(frozen=True)
class Place:
    file: Path
    shape: Shape
    install_marker: Path | None = None  # What shows that the agent is installed, if not the file's folder.
    hooks_file: Path | None = None

    @property
    def is_in_use(self) -> bool:
        return self.file.exists() or (self.install_marker or self.file.parent).exists()


@dataclass(frozen=True)
class Client:
    name: str
    title: str
    programs: tuple[str, ...]
    user_places: Callable[[Machine], list[Place]]
    project_place: Callable[[Path], Place] | None = None
    advice: str = ""

    def is_installed(self, machine: Machine) -> bool:
        in_use = any(place.is_in_use for place in self.user_places(machine))
        return in_use or any(map(machine.has_program, self.programs))

    def places(self, machine: Machine, project: Path | None = None) -> list[Place]:
        """Return where the agent's config is. An agent with several editions has a place for each that is installed."""
        if project is None:
            known = self.user_places(machine)
            return [place for place in known if place.is_in_use] or known[:1]
        if self.project_place is None:
            raise HelixError(f"{self.title} has no config for one project.", "Leave out --project.", code="invalid")
        return [self.project_place(project)]


_CLAUDE = Shape(stdio={"type": "stdio"}, http={"type": "http"}, variable="${%s}")
_CURSOR = Shape(variable="${env:%s}")
_VSCODE = Shape("servers", {"type": "stdio"}, {"type": "http"}, variable="${env:%s}")
_DEVIN = Shape(http={"transport": "http"})
_GEMINI = Shape(http={"type": "http"}, variable="${%s}")
_ZED = Shape("context_servers")
_CLINE = Shape(http={"type": "streamableHttp"})
# Both give a server only a few seconds, which a first start of the daemon can pass.
CODEX = Shape("mcp_servers", {"startup_timeout_sec": 60}, headers_key="http_headers", variable="%s")
OPENCODE = Shape("mcp", {"type": "local", "timeout": 60_000}, {"type": "remote", "oauth": False}, variable="{env:%s}")


def claude_folder(machine: Machine) -> Path:
    return machine.folder("CLAUDE_CONFIG_DIR", ".claude")


def codex_folder(machine: Machine) -> Path:
    return machine.folder("CODEX_HOME", ".codex")


def gemini_folder(machine: Machine) -> Path:
    return machine.folder("GEMINI_CLI_HOME", "") / ".gemini"


def _claude_code(machine: Machine) -> list[Place]:
    folder = claude_folder(machine)
    return [Place(machine.folder("CLAUDE_CONFIG_DIR", "") / ".claude.json", _CLAUDE, folder, folder / "settings.json")]


def _claude_desktop(machine: Machine) -> list[Place]:
    # The Microsoft Store build reads only its own copy of the folder.
    packages = (machine.folder("LOCALAPPDATA", "AppData/Local") / "Packages").glob("Claude_*")
    bases = [machine.applications, *(package / "LocalCache/Roaming" for package in sorted(packages))]
    return [Place(base / "Claude/claude_desktop_config.json", Shape(http=None)) for base in bases]


def _cursor(base: Path) -> Place:
    return Place(base / ".cursor/mcp.json", _CURSOR, hooks_file=base / ".cursor/hooks.json")


def _windsurf(machine: Machine) -> list[Place]:
    return [
        Place(machine.home / ".codeium/windsurf/mcp_config.json", Shape(url_key="serverUrl")),
        Place(_unix_style(machine) / "devin/mcp_config.json", _DEVIN),
    ]


def _codex(folder: Path) -> Place:
    return Place(folder / "config.toml", CODEX, hooks_file=folder / "hooks.json")


def _gemini(folder: Path) -> Place:
    return Place(folder / "settings.json", _GEMINI, hooks_file=folder / "settings.json")


def _zed(machine: Machine) -> list[Place]:
    return [Place(_unix_style(machine) / ("Zed" if machine.is_windows else "zed") / "settings.json", _ZED)]


def _opencode(folder: Path) -> Place:
    commented = folder / "opencode.jsonc"
    return Place(commented if commented.exists() else folder / "opencode.json", OPENCODE)


def _cline(machine: Machine) -> list[Place]:
    extension = machine.applications / "Code/User/globalStorage/saoudrizwan.claude-dev"
    folder = machine.folder("CLINE_DIR", ".cline")
    data = machine.folder("CLINE_DATA_DIR", folder / "data")
    file = machine.folder("CLINE_MCP_SETTINGS_PATH", data / "settings/cline_mcp_settings.json")
    marker = next((each for each in (folder, data) if file.is_relative_to(each)), None)
    return [
        Place(extension / "settings/cline_mcp_settings.json", _CLINE, extension),
        Place(file, _CLINE, marker),
    ]


def _unix_style(machine: Machine) -> Path:
    """Return the config folder for programs that use `~/.config` on macOS too."""
    return machine.applications if machine.is_windows else machine.dot_config


_CLIENTS = (
    Client(
        "claude-code",
        "Claude Code",
        ("claude",),
        _claude_code,
        lambda project: Place(project / ".mcp.json", _CLAUDE, hooks_file=project / ".claude/settings.json"),
        "Claude Code checks a server only in a folder that you have trusted.",
    ),
    Client("claude-desktop", "Claude Desktop", (), _claude_desktop),
    Client("cursor", "Cursor", ("cursor", "cursor-agent"), lambda machine: [_cursor(machine.home)], _cursor),
    Client(
        "vscode",
        "VS Code",
        ("code",),
        lambda machine: [Place(machine.applications / "Code/User/mcp.json", _VSCODE)],
        lambda project: Place(project / ".vscode/mcp.json", _VSCODE),
    ),
    Client(
        "windsurf",
        "Windsurf",
        ("windsurf",),
        _windsurf,
        lambda project: Place(project / ".devin/mcp_config.json", _DEVIN),
    ),
    Client(
        "codex",
        "Codex",
        ("codex",),
        lambda machine: [_codex(codex_folder(machine))],
        lambda project: _codex(project / ".codex"),
        "Codex skips hooks until you review and trust them in it, and reads a project's config only if it is trusted.",
    ),
    Client(
        "gemini",
        "Gemini CLI",
        ("gemini",),
        lambda machine: [_gemini(gemini_folder(machine))],
        lambda project: _gemini(project / ".gemini"),
        "Gemini CLI turns every server off in a folder that you have not trusted.",
    ),
    Client("zed", "Zed", ("zed",), _zed, lambda project: Place(project / ".zed/settings.json", _ZED)),
    Client(
        "opencode", "OpenCode", ("opencode",), lambda machine: [_opencode(machine.dot_config / "opencode")], _opencode
    ),
    Client("cline", "Cline", ("cline",), _cline),
)
CLIENTS = {client.name: client for client in _CLIENTS}
ALIASES = {"chatgpt": "codex"}  # The ChatGPT desktop app reads Codex's config.


def client_named(name: str) -> Client:
    name = "-".join(name.lower().replace("_", " ").split())
    if client := CLIENTS.get(ALIASES.get(name, name)):
        return client
    raise HelixError(
        "Helix does not know how to connect that agent.",
        f"It knows {', '.join([*CLIENTS, *ALIASES])}. Any other MCP client can run `helix-mcp serve --stdio`.",
        code="invalid",
    )
