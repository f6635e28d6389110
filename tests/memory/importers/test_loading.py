import json
from dataclasses import asdict
from pathlib import Path

import pytest

from mcp_bridge.connect.clients import CLIENTS
from memory.importers import Document, Part, Role, document_named, open_source
from tests.memory.importers.conftest import write

AGENTS = [*CLIENTS, "kiro"]


def documents(path):
    return {part.file.name: part.document for part in open_source(path).found if isinstance(part, Part)}


def loading(document, folder=""):
    return {agent for agent in AGENTS if document.is_loaded_by(agent, folder)}


@pytest.mark.parametrize(
    ("name", "agents"),
    [
        ("CLAUDE.md", "claude-code cursor vscode zed opencode"),
        ("CLAUDE.local.md", "claude-code vscode"),
        (".claude/rules/db/sql.md", "claude-code vscode"),
        ("AGENTS.md", "claude-code codex cursor vscode windsurf cline zed opencode kiro"),
        ("web/AGENTS.md", "claude-code cursor windsurf opencode"),
        ("GEMINI.md", "gemini zed"),
        (".cursor/rules/style.mdc", "cursor cline"),
        (".github/copilot-instructions.md", "vscode zed"),
        (".github/instructions/py.instructions.md", "vscode"),
        (".windsurf/rules/style.md", "windsurf"),
        (".clinerules/style.md", "cline"),
        (".rules", "zed"),
        (".kiro/steering/tech.md", "kiro"),
        (".claude/skills/build/SKILL.md", "claude-code cursor vscode cline opencode"),
        (".agents/skills/ship/SKILL.md", "codex gemini cursor vscode windsurf cline zed opencode"),
        ("skills/ship/SKILL.md", ""),
        ("memory-bank/systemPatterns.md", ""),
        ("CONTRIBUTING.md", ""),
    ],
)
def test_a_file_is_loaded_by_the_clients_that_look_for_it(repo, name, agents):
    write(repo, {name: "- A rule"})
    [document] = documents(repo).values()
    assert loading(document) == set(agents.split())
    assert document_named(name) == document == Document.from_json(json.loads(json.dumps(asdict(document))))


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("codex-mcp-client", "AGENTS.md"),
        ("chatgpt", "AGENTS.md"),
        ("gemini-cli-mcp-client", "GEMINI.md"),
        ("cursor-vscode", ".cursorrules"),
        ("visual-studio-code-insiders", ".github/instructions/a.instructions.md"),
        ("Claude Code", "CLAUDE.md"),
    ],
)
def test_a_client_is_known_by_what_it_calls_itself(agent, name):
    assert document_named(name).is_loaded_by(agent)
    assert not document_named(name).is_loaded_by("claude-ai")


def test_one_file_can_hide_another(repo):
    write(repo, dict.fromkeys(["CLAUDE.md", "AGENTS.md", "AGENTS.override.md", ".rules", "web/AGENTS.md"], "- A rule"))
    found = documents(repo)
    assert loading(found["AGENTS.md"]) == {"cursor", "vscode", "windsurf", "cline", "opencode", "kiro"}
    assert loading(found["CLAUDE.md"]) == {"claude-code", "cursor", "vscode"}
    assert loading(found["AGENTS.override.md"]) == {"codex"}
    assert not found["web/AGENTS.md"].is_loaded_by("claude-code", "web")


def test_codex_loads_the_files_from_the_top_down_to_where_it_works():
    nested = document_named("web/AGENTS.md")
    assert [nested.is_loaded_by("codex", folder) for folder in ("", "web", "web/src", "webapp")] == [0, 1, 1, 0]
    assert [nested.is_loaded_by("cursor", folder) for folder in ("", "web", "api")] == [1, 1, 0]


def test_an_import_is_loaded_by_those_who_follow_it_and_a_link_by_nobody(repo):
    rules = {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "@docs/style.md\n\nSee [errors](docs/errors.md)."}
    write(repo, rules | {"docs/style.md": "- Style", "docs/errors.md": "- Errors"})
    found = documents(repo)
    assert {"claude-code", "codex"} <= loading(found["AGENTS.md"])
    assert (found["docs/style.md"].role, loading(found["docs/style.md"])) == (Role.RULES, {"claude-code"})
    assert found["docs/errors.md"] == Document(Role.GUIDE)
    for part_of_it in ("docs", "docs/style.md", "docs/errors.md", "AGENTS.md"):
        assert documents(repo / part_of_it).items() <= found.items()


def test_a_file_is_loaded_under_every_name_that_leads_to_it(repo):
    write(repo, {"ai/rules.md": "- A rule", ".agents/skills/ship/SKILL.md": "Ship it.", ".claude/settings.json": "{}"})
    (repo / "GEMINI.md").symlink_to("ai/rules.md")
    (repo / "AGENTS.override.md").symlink_to("ai/rules.md")
    (repo / ".claude/skills").symlink_to("../.agents/skills")
    (repo / ".agents/skills/loop").symlink_to("..")
    found = documents(repo)
    assert found.keys() == {"ai/rules.md", ".agents/skills/ship/SKILL.md"}
    assert loading(found["ai/rules.md"]) == {"gemini", "codex", "zed"}
    assert {"claude-code", "codex"} <= loading(found[".agents/skills/ship/SKILL.md"])


def test_gemini_loads_the_names_in_the_projects_settings(repo):
    write(repo, {"AGENTS.md": "- A rule", ".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md"]}}'})
    assert documents(repo)["AGENTS.md"].is_loaded_by("gemini")


@pytest.mark.parametrize(
    ("name", "agents"),
    [
        (".claude/CLAUDE.md", "claude-code vscode opencode"),
        (".codex/AGENTS.md", "codex"),
        (".gemini/GEMINI.md", "gemini"),
    ],
)
def test_the_users_own_rules_are_loaded_in_every_folder(tmp_path, monkeypatch, name, agents):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    write(tmp_path, {name: "- A rule", ".git/HEAD": ""})
    for path in (tmp_path / name, (tmp_path / name).parent):
        [document] = documents(path).values()
        assert (document, loading(document, "web/src")) == (document_named(f"~/{name}"), set(agents.split()))
        assert open_source(path).folder is None


@pytest.mark.parametrize(
    ("name", "fields", "globs"),
    [
        ("web/CLAUDE.md", "", ["web/**"]),
        (".cursor/rules/a.mdc", "globs: *.{ts,tsx}, db/", ["**/*.ts", "**/*.tsx", "db/**"]),
        ("web/.cursor/rules/a.mdc", "globs: src/*.ts", ["web/src/*.ts"]),
        (".cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: true", []),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', []),
        (".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: ['api/**']", ["api/**"]),
    ],
)
def test_a_rule_says_which_files_it_is_for(repo, name, fields, globs):
    write(repo, {name: f"---\nname: a\n{fields}\n---\n- A rule"})
    assert list(documents(repo)[name].applies_to) == globs
