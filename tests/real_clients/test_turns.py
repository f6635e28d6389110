"""Whole turns of the real agents. Everything that they know of Helix was written by `helix connect`."""

import json
import os
import subprocess

import pytest

from tests.real_clients.conftest import CLIENTS
from tests.real_clients.mock_model import REPLY, Call, MockModel
from tests.support.store import make_repository

FACT = "The ledger service listens on port 48213 because 8080 is taken"
QUESTION = "Which port does the ledger service listen on?"
MODULES = CLIENTS / "node_modules"

# Only what points each agent at the mock and keeps it quiet.
CODEX_CONFIG = """\
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
"""
# A user trusts each hook once, in Codex's own screen. Its sandbox cannot start inside these tests' own.
CODEX_FLAGS = ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"]
GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
}


class Desk:
    """A scratch user with the three agents and one repository."""

    def __init__(self, helix, folder):
        self.helix, self.model, self.home = helix, MockModel(), folder / "user"
        self.repository = make_repository(folder / "ledger")
        for name, text in {
            ".codex/config.toml": CODEX_CONFIG.format(url=self.model.url),
            ".gemini/settings.json": json.dumps(GEMINI_SETTINGS),
        }.items():
            (self.home / name).parent.mkdir(parents=True)
            (self.home / name).write_text(text)

    def run_helix(self, *arguments):
        return self.helix.run(*arguments, HOME=str(self.home), cwd=self.repository).stdout

    def turn(self, agent, prompt, *calls):
        self.model.plan(*calls)
        [claude] = MODULES.glob("@anthropic-ai/claude-code-linux-*64/claude")
        # Codex offers its patch tool only to a model that it knows, but does not list MCP tools to that one.
        known_model = ["--model", "gpt-5.5"] if any(call.tool == "apply_patch" for call in calls) else []
        command = {
            "claude-code": [claude, "-p", prompt, "--allowedTools", "mcp__helix,Bash,Read,Write"],
            "codex": [MODULES / ".bin/codex", "exec", *CODEX_FLAGS, *known_model, prompt],
            "gemini": [
                MODULES / ".bin/gemini",
                "-m",
                "gemini-mock",
                "--allowed-mcp-server-names",
                "helix",
                "--approval-mode",
                "yolo",
                "-p",
                prompt,
            ],
        }[agent]
        environment = {
            "HOME": str(self.home),
            "PATH": os.environ["PATH"],
            "PYTHON_KEYRING_BACKEND": os.environ["PYTHON_KEYRING_BACKEND"],
            "HELIX_HOOK_SECONDS": "4",  # A busy machine must not decide the result.
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        result = subprocess.run(
            command, env=environment, cwd=self.repository, input="", capture_output=True, text=True, timeout=90
        )
        assert REPLY in result.stdout, result.stdout + result.stderr
        assert not self.model.calls, f"{agent} did not offer {self.model.calls[0].tool} to the model"

    def actions(self, agent):
        entries = self.helix.api("GET", "/activity", agent=agent)["entries"]
        return [(entry["action"], entry["scope"]) for entry in entries if entry["memories"]]


@pytest.fixture
def desk(helix, tmp_path):
    made = Desk(helix, tmp_path)
    yield made
    made.model.shutdown()
    made.model.server_close()


@pytest.mark.parametrize("transport", [[], ["--http", "--scope", "project:ledger"]], ids=["stdio", "http"])
def test_a_fact_that_claude_code_stores_reaches_the_models_of_codex_and_gemini(desk, transport):
    for agent in ("claude-code", "codex", "gemini"):
        desk.run_helix("connect", agent, "--no-hooks", *transport)
    desk.turn("claude-code", "Remember the port.", Call("memory_note", {"text": FACT}, is_helix=True))
    assert desk.model.saw("Call memory_context at the start")

    for agent in ("codex", "gemini"):
        desk.turn(agent, QUESTION, Call("memory_search", {"query": QUESTION}, is_helix=True))
        assert desk.model.saw(FACT)
        assert desk.actions(agent) == [("memory_search", "project:ledger")]
    assert [path.name for path in desk.repository.iterdir()] == [".git"]


@pytest.mark.parametrize("agent", ["claude-code", "codex", "gemini"])
def test_hooks_brief_a_model_that_calls_nothing_and_capture_only_the_users_words(desk, agent):
    desk.run_helix("note", FACT)
    desk.run_helix("connect", agent, "--capture")
    said = "We decided to use Postgres for the ledger because it needs transactions."
    desk.helix.wait()  # A hook has only seconds, so no model may be loading meanwhile.
    desk.turn(agent, said)
    assert desk.model.saw(FACT)
    assert desk.actions(agent) == [(f"hook_{name}", "project:ledger") for name in ("hand_off", "capture", "start")]
    listed = desk.helix.tool("memory_list", scope="project:ledger")["memories"]
    assert [memory["content"] for memory in listed if memory["type"] != "episode"] == [said, FACT]


def shell(agent, command):
    tool = {"claude-code": "Bash", "codex": "exec_command", "gemini": "run_shell_command"}[agent]
    return Call(tool, {"cmd" if agent == "codex" else "command": command})


def write(agent, path):
    if agent == "codex":
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {path.name}\n+LIMIT = 5\n*** End Patch\n")
    return Call("Write" if agent == "claude-code" else "write_file", {"file_path": str(path), "content": "LIMIT = 5"})


@pytest.mark.parametrize(
    ("first", "second"), [("claude-code", "codex"), ("codex", "gemini"), ("gemini", "claude-code")]
)
def test_a_hand_off_and_a_lesson_reach_the_next_agents_model(desk, first, second):
    for agent in (first, second):
        desk.run_helix("connect", agent, "--capture")
    (desk.repository / "check.sh").write_text("test -e stubs || { echo 'the stubs are out of date'; exit 3; }")
    (desk.repository / "stubs.sh").write_text("touch stubs")
    task, check = "Add rate limiting to the ledger", "sh check.sh"
    mending = [shell(first, command) for command in (check, "sh stubs.sh", check)]
    desk.turn(first, task, write(first, desk.repository / "limits.py"), *mending)
    kept = {entry["kind"]: entry["id"] for entry in desk.helix.api("GET", "/work", scope="*")["entries"]}

    (desk.repository / "stubs").unlink()
    desk.helix.wait()
    desk.turn(second, "Carry on", shell(second, check))
    opening = next(json.dumps(request) for request in desk.model.requests if request.get("tools"))
    assert all(part in opening for part in (task, "Files edited: limits.py", REPLY, kept["hand-off"]))
    assert kept["lesson"] not in opening
    assert desk.model.saw(kept["lesson"])
    assert desk.model.saw("It worked after `sh stubs.sh`")
