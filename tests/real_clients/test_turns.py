"""Whole turns of the real agents. Everything that they know of Helix was written by `helix connect`."""

import json
import os
import subprocess

import pytest

from tests.real_clients.conftest import CLIENTS
from tests.real_clients.mock_model import REPLY, MockModel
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

    def turn(self, agent, prompt, tool=None, **arguments):
        self.model.plan(tool, **arguments)
        [claude] = MODULES.glob("@anthropic-ai/claude-code-linux-*64/claude")
        command = {
            "claude-code": [claude, "-p", prompt, "--allowedTools", "mcp__helix"],
            "codex": [MODULES / ".bin/codex", "exec", prompt],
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
        assert self.model.tool is None, f"{agent} did not offer {tool} to the model"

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
    desk.turn("claude-code", "Remember the port.", "memory_note", text=FACT)
    assert desk.model.saw("Call memory_context at the start")

    for agent in ("codex", "gemini"):
        desk.turn(agent, QUESTION, "memory_search", query=QUESTION)
        assert desk.model.saw(FACT)
        assert desk.actions(agent) == [("memory_search", "project:ledger")]
    assert [path.name for path in desk.repository.iterdir()] == [".git"]


@pytest.mark.parametrize("agent", ["claude-code", "gemini"])
def test_hooks_brief_a_model_that_calls_nothing_and_capture_only_the_users_words(desk, agent):
    desk.run_helix("note", FACT)
    desk.run_helix("connect", agent, "--capture")
    said = "We decided to use Postgres for the ledger because it needs transactions."
    desk.turn(agent, said)
    assert desk.model.saw(FACT)
    assert desk.actions(agent) == [("hook_capture", "project:ledger"), ("hook_start", "project:ledger")]
    listed = desk.helix.tool("memory_list", scope="project:ledger")["memories"]
    assert [memory["content"] for memory in listed] == [said, FACT]
