import json
from datetime import UTC, datetime

import pytest

from memory.importers import Link, Part, Skipped, open_source
from tests.memory.importers.conftest import facts, write


def adr(title, status, date="2025-03-14"):
    return (
        f"# {title}\n\nDate: {date}\n\n## Status\n\n{status}\n\n## Context\n\nJobs get lost.\n\n"
        "## Decision\n\nWe will\ndo so.\n\n## Consequences\n\n- More to run\n- Fewer losses\n"
    )


def test_a_repository_gives_every_agents_rules_and_nothing_else(repo):
    rules = {
        "AGENTS.md": "- one",
        ".cursorrules": "two",
        ".claude/rules/db.md": "---\npaths:\n  - db/**\n  - sql/**\n---\n- three",
        ".cursor/rules/a/b.mdc": "---\nglobs: *.ts\nalwaysApply: true\n---\n- four",
        ".github/copilot-instructions.md": "- five",
        "web/CLAUDE.md": "- six",
    }
    others = ["README.md", "node_modules/x/AGENTS.md", "tests/fixtures/AGENTS.md", "sub/.git", "sub/AGENTS.md"]
    write(repo, rules | dict.fromkeys(others, "- no"))
    source = open_source(repo)
    assert (source.format, source.folder) == ("Repository", repo)
    assert {fact.source: fact.content for fact in facts(repo)} == {
        "AGENTS.md": "one",
        ".cursorrules": "two",
        ".claude/rules/db.md": "(for db/**, sql/**): three",
        ".cursor/rules/a/b.mdc": "four",
        ".github/copilot-instructions.md": "five",
        "web/CLAUDE.md": "(for web/): six",
    }
    assert list(source) == list(open_source(repo))


def test_imports_and_links_are_read_once_and_only_inside_the_project(repo):
    write(repo.parent, {"private.md": "- private"})
    write(
        repo,
        {
            "AGENTS.md": "- shared\n\n@docs/style.md @../private.md @.env\n\n`@docs/quoted.md`",
            "docs/style.md": "- style\n\n@../AGENTS.md",
            "docs/quoted.md": "- quoted",
            ".env": "A=b",
        },
    )
    (repo / "CLAUDE.md").symlink_to("AGENTS.md")
    (repo / "GEMINI.md").symlink_to("../private.md")
    assert [fact.content for fact in facts(repo)] == ["shared", "`@docs/quoted.md`", "style"]
    assert [record.problem for record in open_source(repo) if isinstance(record, Skipped)] == [True, False, False]


def test_a_single_rule_file_brings_its_imports_and_its_repository(repo):
    write(repo, {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "- shared", "notes.md": "- loose"})
    assert [fact.content for fact in facts(repo / "CLAUDE.md")] == ["shared"]
    assert open_source(repo / "CLAUDE.md").folder == repo
    assert open_source(repo / "notes.md").folder == repo


def test_a_folder_of_rules_is_read_when_named(repo):
    write(repo, {".cursor/rules/a.mdc": "- one"})
    for folder in (repo / ".cursor", repo / ".cursor" / "rules"):
        assert [fact.content for fact in facts(folder)] == ["one"]
        assert open_source(folder).folder == folder


@pytest.mark.parametrize(
    ("old_status", "new_status"),
    [
        ("Superseded by [2. Use Kafka](0002-use-kafka.md)", "Accepted"),
        ("Superceded by ADR-2", "Accepted"),
        ("Superseded", "Accepted\n\nSupersedes [1. Use Redis](./0001-use-redis.md)"),
    ],
)
def test_decision_records_keep_their_reason_date_and_succession(repo, old_status, new_status):
    write(
        repo,
        {
            "doc/adr/0001-use-redis.md": adr("1. Use Redis", old_status),
            "doc/adr/0002-use-kafka.md": adr("ADR-002: Use Kafka", new_status, "March 15, 2025"),
            "doc/adr/0003-use-mail.md": adr("3. Use mail", "Rejected"),
            "doc/adr/template.md": adr("Title", "Accepted"),
        },
    )
    old, new, link = [record for record in open_source(repo) if not isinstance(record, Skipped)]
    assert new.content == "Use Kafka: We will do so.\nContext: Jobs get lost.\nConsequences: More to run; Fewer losses"
    assert (new.type, new.said_at) == ("decision", datetime(2025, 3, 15, tzinfo=UTC))
    assert (old.superseded, new.superseded) == (True, False)
    assert link == Link(new.key, old.key, "supersedes")


@pytest.mark.parametrize(
    "top",
    [
        "---\nstatus: deprecated\ndate: 2025-03-14\n---\n# Use Redis",
        "# Use Redis\n\n* **Status:** Deprecated\n* **Date**: 14 March 2025",
        "# Use Redis\n\n| | |\n|-|-|\n| Status | Deprecated |\n| Date | 2025-03-14 |",
    ],
)
def test_status_and_date_are_found_in_each_layout(repo, top):
    write(repo, {"x.md": f"{top}\n\n## Context\n\nLoad.\n\n## Decision Outcome\n\nRedis."})
    [fact] = facts(repo / "x.md")
    assert (fact.content, fact.superseded, fact.said_at.day) == ("Use Redis: Redis.\nContext: Load.", True, 14)


def test_an_ambiguous_date_is_reported_and_the_decision_kept(repo):
    write(repo, {"a.md": adr("Use Redis", "Accepted", "01/02/2025")})
    problem, fact = open_source(repo / "a.md")
    assert (problem.where, problem.problem, fact.said_at) == ("a.md:3", True, None)


@pytest.mark.parametrize(
    ("files", "claims"),
    [
        (
            {
                "pyproject.toml": '[project]\nrequires-python = ">=3.12"\ndependencies = ["flask[async]>=3"]\n'
                '[dependency-groups]\ndev = ["pytest", {include-group = "x"}]',
                "uv.lock": "",
            },
            ["in Python >=3.12", "packages flask.", "tested with the Python packages pytest.", "uses uv"],
        ),
        ({"requirements.txt": "-e .\ngit+https://u:p@example.invalid/x\nattrs==25 # why"}, ["packages attrs."]),
        (
            {"web/package.json": json.dumps({"devDependencies": {"typescript": "5"}}), "web/yarn.lock": ""},
            ["The project in web/ is written in TypeScript", "packages typescript.", "uses Yarn"],
        ),
        ({"package.json": '{"devDependencies": {"prettier": "3"}}'}, ["packages prettier."]),
        ({"package.json": '{"main": "index.js"}'}, ["written in JavaScript"]),
        ({"Cargo.toml": '[dependencies]\nserde = "1"'}, ["in Rust.", "packages serde."]),
        ({"go.mod": "go 1.24\nrequire (\n\ta.io/b v1.0.0\n\ta.io/c v1.0.0 // indirect\n)"}, ["Go 1.24", "s a.io/b."]),
        ({"Gemfile": "gem 'rails', '~> 8'"}, ["in Ruby.", "packages rails."]),
        ({"composer.json": '{"require": {"php": "^8.3", "slim/slim": "4"}}'}, ["PHP ^8.3", "packages slim/slim."]),
        (
            {"pom.xml": "<p><dependencies><dependency><artifactId>guava</artifactId></dependency></dependencies></p>"},
            ["with Maven", "packages guava."],
        ),
        ({"build.gradle.kts": 'implementation("io.ktor:ktor-core:3")'}, ["with Gradle", "packages ktor-core."]),
    ],
)
def test_the_stack_comes_from_the_manifests(repo, files, claims):
    write(repo, files)
    for fact, claim in zip(facts(repo), claims, strict=True):
        assert claim in fact.content


def test_a_repository_gives_its_design_documents_and_its_commands(repo):
    makefile = "CC := gcc\nX ::= y\n.PHONY: test\ntest lint: a.o ## x=1\n\techo no: no\na.o: a.c\nfast: CFLAGS = -O3\n"
    files = {
        "AGENTS.md": "- one\n\n@DESIGN.md",
        "DESIGN.md": "- two",
        "docs/architecture.md": "- three",
        "docs/guide.md": "- no",
        "docs/Makefile": "html:",
        "Makefile": makefile,
        "justfile": "set shell := ['sh']\nalias s := seed\n@seed count='1':\n  echo no: no\n_private:\n",
    }
    write(repo, files)
    assert sorted((fact.source, fact.content) for fact in facts(repo)) == [
        ("AGENTS.md", "one"),
        ("DESIGN.md", "two"),
        ("Makefile", "This project has the commands `make test`, `make lint`."),
        ("docs/architecture.md", "three"),
        ("justfile", "This project has the commands `just seed`."),
    ]


def test_notes_under_git_are_all_read_whatever_they_are_called(repo):
    write(repo, {"design.md": "- one", "ideas.md": "- two", "Makefile": "html:"})
    assert [fact.content for fact in facts(repo)] == ["one", "two"]


def test_a_broken_manifest_is_reported_and_the_rest_is_read(repo):
    write(repo, {"AGENTS.md": "- one", "package.json": '{\n"name": oops}'})
    fact, problem = open_source(repo)
    assert (fact.content, problem.where, problem.problem) == ("one", "package.json:2", True)


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("CLAUDE.MD", "rules"),
        ("web/agents.md", "rules"),
        (".github/workflows/AGENTS.md", "rules"),
        (".kiro/steering/tech.md", "rules"),
        (".roo/rules/style.txt", "rules"),
        (".serena/memories/commands.md", "guide"),
        ("memory-bank/systemPatterns.md", "guide"),
        ("RELEASE.md", "guide"),
        ("docs/release-process.md", "guide"),
        (".github/Contributing.md", "guide"),
        ("docs/development/contributing.md", "guide"),
        (".claude/skills/migrate/skill.md", "skill"),
        ("MAKEFILE", "manifest"),
        ("Readme.md", "document"),
    ],
)
def test_a_project_gives_what_it_says_about_itself_in_any_letter_case(repo, name, role):
    write(repo, {"go.mod": "go 1.24", name: "ship: Tag every resource.", "docs/agents.md": "- no"})
    roles = {part.file.name: part.document.role for part in open_source(repo).found if isinstance(part, Part)}
    assert roles == {"go.mod": "manifest", name: role}
    assert name in {fact.source for fact in facts(repo)}


def test_a_repository_with_no_manifest_is_still_a_project(repo):
    write(repo, {"main.tf": "", "README.md": "Always tag every resource.", "LICENSE.txt": "Permission is granted."})
    source = open_source(repo)
    assert (source.format, source.folder, source.root) == ("Repository", repo, repo)
    assert [fact.content for fact in facts(repo)] == ["Always tag every resource."]


@pytest.mark.parametrize(
    "pointer",
    [
        "See [the error guide](notes/errors.md#codes).",
        "See [the error guide][1].\n\n[1]: /notes/errors.md",
        "[Errors](mdc:notes/errors.md)",
        "#[[file:notes/errors.md]]",
        "Before you raise one, read `notes/errors.md`.",
        "Start at [the index](notes/index.md).",
    ],
)
def test_a_document_that_a_rule_file_sends_its_reader_to_is_read(repo, pointer):
    write(repo.parent, {"private.md": "- private"})
    others = "Add a line to `notes/log.md`. [Mine](../private.md)\n\n```\n[Quoted](notes/log.md)\n```"
    notes = {"notes/errors.md": "[More](log.md)", "notes/index.md": "[Errors](errors.md)", "notes/log.md": "- no"}
    write(repo, {"AGENTS.md": f"{pointer}\n\n{others}"} | notes)
    assert {fact.source for fact in facts(repo)} - {"notes/index.md"} == {"AGENTS.md", "notes/errors.md"}


def test_each_file_that_is_left_out_is_counted_with_its_reason(repo):
    left_out = {
        "CHANGELOG.md": "list of changes",
        "RELEASE.md": "list of changes",
        "docs/tutorial.md": "ordinary document",
        "tests/fixtures/AGENTS.md": "among tests",
        "cli/templates/claude.md": "among tests",
    }
    write(repo, {"AGENTS.md": "- one", "main.py": ""} | dict.fromkeys(left_out, "## 1.2.0\n## 1.1.0\n## 1.0.0\n- Fix"))
    reasons = {each.where: each.reason for each in open_source(repo) if isinstance(each, Skipped) and each.is_file}
    assert reasons.keys() == left_out.keys()
    assert all(words in reasons[name] for name, words in left_out.items())


def test_a_folder_of_documents_gives_them_all_under_their_names_in_the_project(repo):
    write(repo, {"docs/a.md": "# Setup\n- one", "docs/AGENTS.md": "- two", "docs/Gemfile": "", "b.md": "- no"})
    source = open_source(repo / "docs")
    assert (source.root, source.folder) == (repo, repo / "docs")
    assert [(fact.source, fact.heading, fact.content) for fact in facts(repo / "docs")] == [
        ("docs/AGENTS.md", "(for docs/)", "(for docs/): two"),
        ("docs/a.md", "Setup", "Setup: one"),
    ]


def test_whatever_decided_which_files_are_read_is_watched(repo):
    write(repo, {"CLAUDE.md": "@.notes/later.md", ".notes/a": "", "src/a.py": "", "docs/adr/README.md": "Index"})
    write(repo, {"node_modules/x/a.md": "", "src/__pycache__/a.pyc": ""})
    watched = {path.relative_to(repo).as_posix() for path in open_source(repo).watched}
    assert watched == {".", "CLAUDE.md", ".notes", "src", "docs", "docs/adr", "docs/adr/README.md"}


def test_a_source_may_be_empty_if_that_is_allowed(repo):
    assert open_source(repo, allow_empty=True).found == []
    write(repo, {"AGENTS.md": ""})
    assert [each.is_file for each in open_source(repo / "AGENTS.md", allow_empty=True)] == [True]
