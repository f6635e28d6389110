"""`helix connect` and its routes, with the real daemon behind them."""

import json
import os
import zipfile

import pytest

from helix_sdk import Helix, HelixError
from mcp_bridge.connect.machine import Machine
from mcp_bridge.connect.sources import find_sources
from tests.support.daemon import BIN
from tests.support.store import make_repository


@pytest.fixture
def run(shared_helix, tmp_path):
    def as_user(*arguments, **options):
        return shared_helix.run(*arguments, HOME=str(tmp_path), PATH=str(BIN), **options)

    return as_user


def token_in(path):
    return json.loads(path.read_text())["mcpServers"]["helix"]["headers"]["Authorization"].removeprefix("Bearer ")


def test_with_no_name_it_offers_what_is_installed_and_a_broken_config_stops_no_other(run, tmp_path):
    for folder in (".cursor", ".gemini"):
        (tmp_path / folder).mkdir()
    (tmp_path / ".cursor/mcp.json").write_text("{oops")
    assert "helix connect gemini" in run("connect").stdout
    assert not (tmp_path / ".gemini/settings.json").exists()
    result = run("connect", "--yes", check=False)
    assert (result.returncode, "Connected Gemini CLI" in result.stdout, "by hand" in result.stderr) == (1, True, True)


def test_an_http_token_is_made_once_carries_its_scope_and_dies_with_the_entry(run, shared_helix, tmp_path):
    path, command = tmp_path / ".cursor/mcp.json", ["connect", "cursor", "--http", "--scope", "project:over-http"]
    path.parent.mkdir()
    path.write_text("{}")
    path.chmod(0o644)
    assert "helix autostart on" in run(*command).stdout
    token = token_in(path)
    assert "already connected" in run(*command).stdout
    assert (token_in(path), path.stat().st_mode & 0o777) == (token, 0o600)

    agent = Helix(url=shared_helix.url, token=token, folder="")
    agent.note("The cache is Varnish")
    assert agent.list()["memories"][0]["scope"] == "project:over-http"
    run("disconnect", "cursor")
    with pytest.raises(HelixError, match="valid token"):
        agent.list()


def test_no_token_goes_into_a_file_that_may_be_committed(run, tmp_path):
    project = make_repository(tmp_path / "shop")
    assert "HELIX_TOKEN_CLAUDE_CODE=hx_" in run("connect", "claude-code", "--http", "--project", cwd=project).stdout
    assert token_in(project / ".mcp.json") == "${HELIX_TOKEN_CLAUDE_CODE}"
    assert "no token" in run("connect", "zed", "--http", "--project", cwd=project, check=False).stderr

    (project / "gemini").mkdir()
    (tmp_path / ".gemini").symlink_to(project / "gemini")
    run("connect", "gemini", "--http")
    assert token_in(project / "gemini/settings.json") == "${HELIX_TOKEN_GEMINI}"


def test_the_routes_find_connect_and_disconnect(shared_helix, tmp_path):
    request = {"agent": "vscode", "project": str(tmp_path)}

    def projects():
        return next(each for each in shared_helix.api("GET", "/connections") if each["name"] == "vscode")["projects"]

    assert shared_helix.api("POST", "/connections/connect", request)["files"][0]["changed"]
    assert projects() == [str(tmp_path)]
    shared_helix.api("POST", "/connections/disconnect", request)
    assert projects() == []
    with pytest.raises(HelixError, match="It knows claude-code"):
        shared_helix.api("POST", "/connections/connect", {"agent": "emacs"})


def test_only_sources_that_exist_are_offered(tmp_path):
    machine = Machine("linux", tmp_path, {})
    assert find_sources(machine) == []
    ruled, bare = make_repository(tmp_path / "ruled"), make_repository(tmp_path / "bare")
    for name in ("ruled/AGENTS.md", ".claude/projects/-a/s.jsonl", ".codex/AGENTS.md", "Downloads/torn.zip"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("text")
    (tmp_path / ".claude.json").write_text(json.dumps({"projects": {str(ruled): {}, str(bare): {}, "/gone": {}}}))
    with zipfile.ZipFile(tmp_path / "Downloads/chats.zip", "w") as archive:
        archive.writestr("conversations.json", "[]")
    assert [(each.kind, each.path.removeprefix(f"{tmp_path}/")) for each in find_sources(machine)] == [
        ("repository", "ruled"),
        ("rules", ".codex/AGENTS.md"),
        ("history", ".claude/projects"),
        ("export", "Downloads/chats.zip"),
    ]


def hooks_in(home):
    hooks = json.loads((home / ".claude/settings.json").read_text())["hooks"]
    return {event: groups[0]["hooks"][0]["command"] for event, groups in hooks.items()}


def test_a_capture_of_prompts_alone_is_widened_only_by_asking_for_it_and_doctor_says_so(run, tmp_path):
    run("connect", "claude-code")
    settings = tmp_path / ".claude/settings.json"
    line = hooks_in(tmp_path)["SessionStart"]
    settings.write_text(settings.read_text().replace(line, f"{line} --capture"))  # As the first release wrote it.
    assert "connect again with --capture" in run("connect", "claude-code", "--yes").stdout
    assert hooks_in(tmp_path) == dict.fromkeys(("SessionStart", "UserPromptSubmit"), f"{line} --capture")
    assert "helix connect claude-code --capture" in run("doctor", check=False).stdout

    assert "hand-off" in run("connect", "claude-code", "--capture").stdout
    assert hooks_in(tmp_path)["Stop"] == f"{line} --work --capture"
    run("connect", "claude-code", "--no-capture")
    assert hooks_in(tmp_path) == dict.fromkeys(("SessionStart", "UserPromptSubmit"), line)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@pytest.mark.parametrize(("answer", "is_on"), [("y\n", True), ("\n", False)])
def test_on_a_terminal_it_says_what_capture_keeps_and_asks(shared_helix, tmp_path, answer, is_on):
    said = shared_helix.run_on_terminal("connect", "claude-code", typed=answer, HOME=str(tmp_path))
    assert said.index("the agent's last words") < said.index("Turn capture on for Claude Code?")
    assert ("Stop" in hooks_in(tmp_path)) == is_on
