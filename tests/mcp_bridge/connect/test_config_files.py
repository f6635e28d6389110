import codecs
import errno
import json
import os
import plistlib
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helix_sdk.connection import Connection
from helix_sdk.errors import HelixError
from helix_sdk.home import Home
from mcp_bridge.connect import autostart, hook_entries
from mcp_bridge.connect.clients import CLIENTS, client_named
from mcp_bridge.connect.config_file import KEPT_BACKUPS
from mcp_bridge.connect.connector import Choices, Connector
from mcp_bridge.connect.jsonc import Jsonc
from mcp_bridge.connect.machine import Machine
from mcp_bridge.connect.survey import survey
from mcp_bridge.hooks.names import HOOKS
from tests.support.daemon import BIN
from tests.support.store import make_repository

SHIM = str(BIN / "helix-mcp")
MAC, WINDOWS = "Library/Application Support", "AppData/Roaming"
CLINE = "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"


class User:
    def __init__(self, folder):
        self.home, self.helix = folder / "user", Home(folder / "Zoë's helix")
        self.home.mkdir()
        self.machine = Machine("linux", self.home, {})

    def connector(self, agent, project=None, dry_run=False):
        return Connector(client_named(agent), Connection(self.helix), self.machine, project, dry_run=dry_run)

    def connect(self, agent, project=None, **choices):
        return self.connector(agent, project).connect(Choices(**choices))

    def save(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def files(self):
        return {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file()}


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


@pytest.mark.parametrize(
    ("agent", "platform", "name", "key"),
    [
        ("claude-code", "linux", ".claude.json", "mcpServers"),
        ("claude-desktop", "linux", ".config/Claude/claude_desktop_config.json", "mcpServers"),
        ("claude-desktop", "darwin", f"{MAC}/Claude/claude_desktop_config.json", "mcpServers"),
        ("claude-desktop", "win32", f"{WINDOWS}/Claude/claude_desktop_config.json", "mcpServers"),
        ("cursor", "darwin", ".cursor/mcp.json", "mcpServers"),
        ("vscode", "linux", ".config/Code/User/mcp.json", "servers"),
        ("vscode", "win32", f"{WINDOWS}/Code/User/mcp.json", "servers"),
        ("windsurf", "linux", ".codeium/windsurf/mcp_config.json", "mcpServers"),
        ("codex", "linux", ".codex/config.toml", "mcp_servers"),
        ("chatgpt", "win32", ".codex/config.toml", "mcp_servers"),
        ("gemini", "linux", ".gemini/settings.json", "mcpServers"),
        ("zed", "darwin", ".config/zed/settings.json", "context_servers"),
        ("zed", "win32", f"{WINDOWS}/Zed/settings.json", "context_servers"),
        ("opencode", "linux", ".config/opencode/opencode.json", "mcp"),
        ("cline", "darwin", f"{MAC}/{CLINE}", "mcpServers"),
    ],
)
def test_each_agent_gets_an_absolute_command_and_the_home_in_its_own_file(user, agent, platform, name, key):
    user.machine = Machine(platform, user.home, {})
    user.connect(agent)
    text = (user.home / name).read_text()
    entry = (tomllib.loads if name.endswith(".toml") else json.loads)(text)[key]["helix"]
    words = entry["command"] if agent == "opencode" else [entry["command"], *entry["args"]]
    assert words == [SHIM, "serve", "--stdio", "--agent", client_named(agent).name]
    assert entry["environment" if agent == "opencode" else "env"] == {"HELIX_HOME": str(user.helix.path)}
    user.connector(agent).disconnect()
    assert user.files() == {}


@pytest.mark.parametrize(
    ("agent", "platform", "folder"),
    [
        ("claude-desktop", "win32", "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude"),
        ("windsurf", "linux", ".config/devin"),
        ("cline", "linux", ".cline"),
    ],
)
def test_the_edition_that_is_installed_is_the_one_found_and_connected(user, agent, platform, folder):
    user.machine = Machine(platform, user.home, {})
    (user.home / folder).mkdir(parents=True)
    assert [each.name for each in survey(user.helix, user.machine) if each.installed] == [agent]
    [written] = user.connect(agent).files
    assert Path(written.path).is_relative_to(user.home / folder)


def test_an_agents_own_variable_moves_its_config(user):
    moved = {"CODEX_HOME": str(user.home / "c"), "XDG_CONFIG_HOME": str(user.home / "x")}
    user.machine = Machine("linux", user.home, moved)
    assert user.connect("codex").files[0].path == str(user.home / "c/config.toml")
    assert user.connect("zed").files[0].path == str(user.home / "x/zed/settings.json")


COMMENTED = """\
// My settings
{
    "theme": "dark // not a comment", /* é */
    "mcpServers": {
        "other": {"command": "x", "args": ["1.0", 1.50]} // keep me
    },
    "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "mine"}]}],},
}
"""
TOML = '# Mine\nmodel = "x"  # why\n\n[mcp_servers.other]\ncommand = "o"\n\n[tui]\na = 1\n'
SAVED = {
    "comments": ("gemini", COMMENTED),
    "bom and crlf": ("gemini", codecs.BOM_UTF8 + COMMENTED.replace("\n", "\r\n").encode()),
    "utf-16": ("gemini", COMMENTED.encode("utf-16")),
    "code page": ("gemini", COMMENTED.encode("cp1252")),
    "one line": ("gemini", '{"mcpServers":{"other":{"command":"x"}},"a":[]}'),
    "empty containers": ("gemini", '{\n\t"mcpServers": {},\n\t"hooks": {\n\t\t"BeforeAgent": []\n\t}\n}\n'),
    "empty object": ("gemini", "{}"),
    "only a comment inside": ("gemini", "{\n  // nothing yet\n}\n"),
    "toml": ("codex", TOML),
    "toml crlf": ("codex", TOML.replace("\n", "\r\n")),
    "toml without servers": ("codex", 'model = "x"\n\n[tui]\na = 1'),
    "toml split servers": ("codex", f'{TOML}\n[mcp_servers.late]\ncommand = "l"\n'),
    "toml inline": ("codex", 'mcp_servers = {other = {command = "o"}}\n'),
    "toml dotted": ("codex", 'mcp_servers.other.command = "o"\nmodel = "x"\n'),
}


@pytest.mark.parametrize("case", SAVED)
def test_only_the_helix_entry_changes_a_second_run_is_a_no_op_and_removal_is_exact(user, case):
    agent, content = SAVED[case]
    path = user.save(".codex/config.toml" if agent == "codex" else ".gemini/settings.json", content)
    before = user.files()
    backup = user.connect(agent).files[0].backup
    assert Path(backup).read_bytes() == before[path]
    [found] = [each for each in survey(user.helix, user.machine) if each.connected]
    assert (found.name, found.hooks, found.capture) == (agent, True, False)
    if agent == "codex":
        parsed = tomllib.loads(path.read_text())
        del parsed["mcp_servers"]["helix"]
        assert parsed == {"mcp_servers": {}, **tomllib.loads(content)}

    connected = user.files()
    assert not any(file.changed for file in user.connect(agent).files)
    assert user.files() == connected
    user.connector(agent).disconnect()
    assert user.files() == before


def test_what_was_written_after_the_toml_entry_survives_its_removal(user):
    path = user.save(".codex/config.toml", TOML)
    user.connect("codex")
    approval = '\n[mcp_servers.helix.tools.memory_note]\napproval_mode = "approve"\n'
    later = "\n# About the next table\n[profiles.work]\na = 2\n"
    path.write_text(path.read_text().replace(SHIM, "/old/helix-mcp") + approval + later)
    user.connect("codex")
    assert tomllib.loads(path.read_text())["mcp_servers"]["helix"]["tools"]["memory_note"]
    user.connector("codex").disconnect()
    assert path.read_text() == TOML + later


JSON = st.recursive(
    st.none() | st.integers() | st.text('a/"\\*', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/", max_size=2), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text("abc", max_size=2), JSON, max_size=4), JSON, st.sampled_from([None, 2, "\t"]))
def test_the_json_editor_agrees_with_a_plain_parser(data, value, indent):
    text = json.dumps(data, indent=indent)
    document = Jsonc(text)
    document.set(["helix"], value)
    assert json.loads(document.text) == {**data, "helix": value}
    document.remove(["helix"])
    assert document.text == text
    for key in list(data):
        document.remove([key])
        del data[key]
        assert json.loads(document.text) == data


def test_removal_beside_a_comment_leaves_valid_json():
    document = Jsonc('{"a": 1, // one\n "helix": 2}')
    document.remove(["helix"])
    assert document.text == '{"a": 1 // one\n}'


def test_a_write_that_fails_midway_leaves_the_config_as_it_was(user, monkeypatch):
    path = user.save(".config/zed/settings.json", '{"theme": "dark"}')
    before, fsync = user.files(), os.fsync

    def full_beside_the_config(descriptor):
        if any(os.path.samestat(os.fstat(descriptor), each.stat()) for each in path.parent.iterdir()):
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", full_beside_the_config)
    with pytest.raises(HelixError, match="No space"):
        user.connect("zed")

    assert user.files() == before


def test_only_the_latest_backups_of_each_config_are_kept(user):
    user.save(".codeium/windsurf/mcp_config.json", "{}")
    other = user.connect("windsurf").files[0].backup
    made = []
    for number in range(KEPT_BACKUPS + 3):
        user.save(".config/zed/settings.json", json.dumps({"font_size": number}))
        made.append(user.connect("zed").files[0].backup)
        os.utime(made[-1], (number, number))

    assert set(map(str, Path(other).parent.iterdir())) == {other, *made[-KEPT_BACKUPS:]}


def test_a_link_stays_a_link_and_its_file_keeps_its_mode(user):
    real = user.save("dotfiles/mcp.json", "{}")
    real.chmod(0o640)
    (user.home / ".cursor").mkdir()
    (link := user.home / ".cursor/mcp.json").symlink_to(real)
    user.connect("cursor")
    assert link.is_symlink()
    assert ("helix" in real.read_text(), real.stat().st_mode & 0o777) == (True, 0o640)


@pytest.mark.parametrize(
    ("agent", "name", "content", "cause"),
    [
        ("cursor", ".cursor/mcp.json", '{\n"a": 1\n"b": 2}', "line 3"),
        ("cursor", ".cursor/mcp.json", '{"mcpServers": {', "ends too soon"),
        ("cursor", ".cursor/mcp.json", "[]", "does not hold an object"),
        ("cursor", ".cursor/mcp.json", '{"mcpServers": []}', "`mcpServers` is not an object"),
        ("cursor", ".cursor/hooks.json", "{oops", "line 1"),
        ("cursor", ".cursor/hooks.json", '{"hooks": {"sessionStart": 1}}', "`sessionStart` is not a list"),
        ("codex", ".codex/config.toml", "a = 1\nb = ?\n", "line 2"),
    ],
)
def test_a_config_that_does_not_parse_is_left_alone_and_the_entry_is_printed(user, agent, name, content, cause):
    user.save(name, content)
    before = user.files()
    with pytest.raises(HelixError, match=cause) as raised:
        user.connect(agent)
    assert SHIM in raised.value.hint
    assert user.files() == before


def test_another_server_called_helix_is_neither_replaced_nor_removed(user):
    user.save(".cursor/mcp.json", '{"mcpServers": {"helix": {"url": "http://127.0.0.1:6969/mcp"}}}')
    before = user.files()
    with pytest.raises(HelixError, match="another server"):
        user.connect("cursor")
    user.connector("cursor").disconnect()
    assert user.files() == before


def test_connecting_again_mends_a_moved_command_and_keeps_what_the_user_added(user):
    user.connect("gemini", capture=True)
    path = user.home / ".gemini/settings.json"
    settings = json.loads(path.read_text().replace(SHIM, "/old/helix-mcp"))
    settings["mcpServers"]["helix"] |= {"trust": True, "env": {"OPENAI_BASE": "mine"}}
    path.write_text(json.dumps(settings))
    user.connect("gemini")
    settings = json.loads(path.read_text())
    assert (settings["mcpServers"]["helix"]["trust"], settings["mcpServers"]["helix"]["env"]["OPENAI_BASE"]) == (
        True,
        "mine",
    )
    [[hook]] = [group["hooks"] for group in settings["hooks"]["BeforeAgent"]]
    assert shlex.split(hook["command"]) == [
        SHIM,
        "hook",
        "--agent",
        "gemini",
        "--home",
        str(user.helix.path),
        "--work",
        "--capture",
    ]
    assert hook["timeout"] == 5000
    user.connect("gemini", hooks=False)
    assert "hooks" not in json.loads(path.read_text())


def test_a_dry_run_shows_the_entry_and_touches_nothing(user):
    outcome = user.connector("codex", dry_run=True).connect(Choices())
    assert tomllib.loads(outcome.entry)["mcp_servers"]["helix"]["command"] == SHIM
    assert [file.changed for file in outcome.files] == [True, True]
    assert (user.files(), user.helix.path.exists()) == ({}, False)


@pytest.mark.parametrize("agent", [name for name, client in CLIENTS.items() if client.project_place])
def test_a_project_gets_only_its_config_files_and_loses_them_again(user, tmp_path, agent):
    project = make_repository(tmp_path / "shop")
    written = {Path(file.path) for file in user.connect(agent, project).files}
    assert {path for path in project.rglob("*") if path.is_file() and ".git" not in path.parts} == written
    assert [each.projects for each in survey(user.helix, user.machine) if each.projects] == [[str(project)]]
    user.connector(agent, project).disconnect()
    assert ([path.name for path in project.iterdir()], user.files()) == ([".git"], {})


def test_an_install_path_with_spaces_and_accents_runs_from_a_bare_path(user, monkeypatch):
    (folder := user.home / "Zoë's tools").mkdir()
    (folder / "helix-mcp").symlink_to(SHIM)
    monkeypatch.setattr("sysconfig.get_path", lambda *_: str(folder))
    user.connect("gemini")
    settings = json.loads((user.home / ".gemini/settings.json").read_text())
    assert subprocess.check_output([settings["mcpServers"]["helix"]["command"], "--help"], env={"PATH": ""})
    hook = settings["hooks"]["BeforeAgent"][0]["hooks"][0]["command"]
    assert "Zoë" in hook
    assert subprocess.check_output(hook, shell=True, input=b"", env={"PATH": ""}) == b"{}\n"


def test_a_throwaway_installation_is_not_written_into_a_config(user, monkeypatch):
    shim = user.save(".cache/uv/archive-v0/abc/bin/helix-mcp", "")
    shim.chmod(0o755)
    monkeypatch.setattr("sysconfig.get_path", lambda *_: str(shim.parent))
    with pytest.raises(HelixError, match="may delete"):
        user.connect("zed")


@pytest.mark.parametrize(
    ("agent", "environment", "line"),
    [
        *((agent, {}, "& 'C:/A B/helix-mcp.exe' hook --home 'C:/O''Neil/$x'") for agent in HOOKS),
        (
            "claude-code",
            {"CLAUDE_CODE_GIT_BASH_PATH": "b"},
            """'C:/A B/helix-mcp.exe' hook --home 'C:/O'"'"'Neil/$x'""",
        ),
    ],
)
def test_a_windows_hook_is_quoted_for_the_shell_that_runs_it(user, agent, environment, line):
    words = [r"C:\A B\helix-mcp.exe", "hook", "--home", r"C:\O'Neil\$x"]
    assert hook_entries.shell_command(words, agent, Machine("win32", user.home, environment)) == line
    assert hook_entries.words_of(line) == [word.replace("\\", "/") for word in words]


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_start_at_login_names_this_home_and_can_be_turned_off(user, platform):
    machine = Machine(platform, user.home, {})
    path = autostart.set_enabled(user.helix, machine, enabled=True)
    if platform == "darwin":
        assert plistlib.loads(path.read_bytes())["EnvironmentVariables"] == {"HELIX_HOME": str(user.helix.path)}
    else:
        assert f'"HELIX_HOME={user.helix.path}"' in path.read_text()
    assert (path.parent / "default.target.wants" / path.name).exists() == (platform == "linux")
    autostart.set_enabled(user.helix, machine, enabled=False)
    assert user.files() == {}
