import re

import pytest
import typer
from typer.testing import CliRunner

from helix_site.cli.changes import print_diff
from helix_site.cli.main import app
from memory.history.diff import ScopeDifference
from tests.support.store import make_repository
from tests.support.wire import http

RULES = """# Guide

## Packages

- Use uv, never pip.
- Lock files are committed.

## Testing

- Tests use anyio rather than asyncio.
"""


def test_a_memory_is_noted_found_forgotten_restored_and_logged(shared_helix, tmp_path):
    def helix(*arguments, **options):
        return shared_helix.run(*arguments, cwd=folder, **options).stdout

    folder = make_repository(tmp_path / "cli-flow")
    memory_id = helix("note", "We chose gRPC for telemetry because it streams").strip()
    assert memory_id in helix("search", "what protocol sends metrics?")
    assert "decision · project:cli-flow · user" in helix("list")
    assert "We chose gRPC" in helix("context")
    assert memory_id in shared_helix.run("search", "gRPC", "--all").stdout
    assert memory_id not in shared_helix.run("search", "gRPC").stdout

    assert memory_id in helix("forget", "gRPC for telemetry")
    assert memory_id not in helix("list")
    assert memory_id in helix("list", "--status", "forgotten")
    helix("restore", memory_id)
    actions = [entry["action"] for entry in shared_helix.json("log") if entry["touched"][0]["id"] == memory_id]
    assert actions == ["restore", "forget", "note"]


def test_status_has_the_fields_of_the_contract(shared_helix):
    status = shared_helix.json("status")
    assert (status["url"], status["pid"]) == (shared_helix.url, shared_helix.pid)
    assert {"version", "memories", "pending"} <= status.keys()


def test_helix_alone_opens_one_link_and_prints_another(shared_helix, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > {tmp_path}/opened\n')
    browser.chmod(0o700)
    printed = re.search(r"http://\S+/signin/\S+", shared_helix.run(BROWSER=str(browser)).stdout)[0]
    for link in ((tmp_path / "opened").read_text(), printed):
        assert http(shared_helix, "GET", link.removeprefix(shared_helix.url)).getheader("Set-Cookie")


def test_stored_text_cannot_drive_the_terminal(shared_helix):
    scope = ["--scope", "project:terminal"]
    shared_helix.run("note", "-", *scope, input="[bold]Title\x1b]0;owned\x07 完了")
    assert "[bold]Title\ufffd]0;owned\ufffd 完了" in shared_helix.run("list", *scope).stdout
    assert "\\u5b8c\\u4e86" in shared_helix.run("list", *scope, PYTHONIOENCODING="cp1252").stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["note", " "], "blank"),
        (["search", "x", "--scope", "billing"], "project:NAME"),
        (["restore", "nonsense"], "names no memory"),
        (["ingest", "no-such-file.md"], "no-such-file.md"),
        (["config", "no_such_setting", "1"], "no setting"),
        (["config", "embedding_url", "not a url"], "embedding_url"),
    ],
)
def test_a_failure_is_one_clear_line_and_a_non_zero_exit(shared_helix, arguments, said):
    result = shared_helix.run(*arguments, check=False)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert said in result.stderr


def test_ingest_previews_then_stores_then_adds_nothing_even_of_what_was_forgotten(shared_helix, tmp_path):
    folder = make_repository(tmp_path / "ingested")
    (folder / "AGENTS.md").write_text(RULES)

    def ingest(*flags):
        report = shared_helix.json("ingest", folder / "AGENTS.md", *flags)
        return report["added"], report["already_known"], report["scopes"]

    assert ingest("--dry-run") == ingest() == (3, 0, ["project:ingested"])
    best = shared_helix.json("search", "how do I install a dependency?", cwd=folder)["memories"][0]
    assert (best["content"], best["source"]) == ("Packages: Use uv, never pip.", "AGENTS.md")
    shared_helix.run("forget", best["id"])
    assert ingest() == ingest("--dry-run") == (0, 3, ["project:ingested"])


def test_ingest_takes_several_paths_and_goes_on_past_a_bad_one(shared_helix, tmp_path):
    for name in ("first", "last"):
        (tmp_path / f"{name}.md").write_text(f"- The {name} file is read")
    paths = [tmp_path / f"{name}.md" for name in ("first", "missing", "last")]
    result = shared_helix.run("ingest", *paths, "--scope", "project:several", check=False)
    assert (result.returncode, result.stdout.count("kept 1 new")) == (1, 2)
    assert re.search(r"missing\.md.*\n1 of 3 paths", result.stderr)


def test_ingest_points_a_strand_to_the_commands_that_read_one(shared_helix, tmp_path):
    file, scope = tmp_path / "me.dna", ("--scope", "project:misread")
    shared_helix.run("note", "Builds run at night", *scope)
    shared_helix.run("export", file, *scope, HELIX_STRAND_PASSPHRASE="for the file")
    assert "`helix merge`" in shared_helix.run("ingest", file, check=False).stderr


def test_show_says_where_a_memory_came_from_and_what_became_of_it(shared_helix):
    old = shared_helix.tool("memory_note", agent="cursor", text="The cache holds 5 pages", scope="project:shown")["id"]
    new = shared_helix.tool("memory_note", text="The cache holds 9 pages", replaces=old, scope="project:shown")["id"]
    shown = shared_helix.run("show", old).stdout
    for line in ("cursor  inferred", f"{new} supersedes this: The cache holds 9", "(superseded)", "(active)"):
        assert line in shown


def test_show_says_that_a_memory_is_pinned_and_where_its_file_went(shared_helix, tmp_path):
    folder = make_repository(tmp_path / "moved")
    (folder / "tax.py").write_text("STANDARD_RATE = 0.2\n")
    memory_id = shared_helix.json("note", "Tax is computed in tax.py", cwd=folder)["id"]
    shared_helix.api("PATCH", f"/memories/{memory_id}", {"pinned": True})
    shared_helix.run("wait")
    (folder / "tax.py").rename(folder / "vat.py")
    shared_helix.run("wait")
    shown = shared_helix.run("show", memory_id).stdout
    assert "user · pinned" in shown
    assert "file tax.py, last seen at vat.py" in shown


def test_a_version_is_taken_as_the_log_prints_it_and_an_undo_says_what_it_did(shared_helix):
    run = shared_helix.run
    memory_id = shared_helix.tool("memory_note", text="Builds run at night", scope="project:undone")["id"]
    number = shared_helix.api("GET", f"/memories/{memory_id}")["revisions"][0]["version"]
    version = f"v{number}"
    assert "Its effect: 1 forgotten" in run("undo", version).stdout
    assert "1 restored" in run("rollback", version, "--dry-run").stdout
    assert "no changes" in run("diff", version, version).stdout
    assert run("log", "--before", f"v{number + 1}").stdout.startswith(f"{version} ")
    assert "such as 12 or v12" in run("undo", "last", check=False).stderr


def test_the_log_says_when_it_lists_part_of_a_version_and_that_it_verified(shared_helix, tmp_path):
    (tmp_path / "many.md").write_text("- Squash before merging\n- Sign every tag\n- Lint the docs\n- Use uv\n")
    shared_helix.run("ingest", tmp_path / "many.md", "--scope", "project:logged")
    version = next(entry["version"] for entry in shared_helix.json("log") if entry["action"] == "ingest")
    result = shared_helix.run("log", "--verify", "--before", version + 1, "-n", 1)
    assert f"`helix diff {version - 1} {version}` shows all" in result.stdout
    assert "intact" in result.stderr


def test_a_scope_whose_merge_was_taken_back_is_not_shown_as_renamed(capsys):
    scope = vars(ScopeDifference("project:api", "project:api", "", is_split_off=True))
    print_diff({"scopes": [scope], "changes": [], "total": 0})
    assert capsys.readouterr().out == "~ project:api is no longer merged\n"


def test_a_preview_that_is_cut_short_shows_what_is_lost_before_what_only_gains_a_source(capsys):
    side = {"content": "Builds run at night"}
    changes = [
        {"id": kind, "kind": kind, "before": side, "after": side, "fields": ["origins"], "replaced_by": ""}
        for kind in ("changed", "forgotten")
    ]
    print_diff({"scopes": [], "changes": changes, "total": 2}, limit=1)
    assert capsys.readouterr().out == "- forgotten  (forgotten) Builds run at night\n…and 1 more.\n"


def test_no_summary_of_a_command_is_cut_short():
    groups = [[name] for name, command in typer.main.get_command(app).commands.items() if hasattr(command, "commands")]
    for group in [[], *groups]:
        listing = CliRunner().invoke(app, [*group, "--help"], terminal_width=78).output.partition("Commands:")[2]
        assert listing
        assert "..." not in listing


def test_ingest_keeps_the_good_lines_and_names_the_bad_ones(shared_helix, tmp_path):
    lines = tmp_path / "facts.jsonl"
    good = '{"content": "Lines can name a scope", "type": "fact", "scope": "project:lines", "source": "wiki"}'
    lines.write_text(f'{good}\n{{"content": "Bad scope", "scope": "nowhere"}}\n{{"content": "Torn')
    result = shared_helix.run("ingest", lines)
    assert "kept 1 new in project:lines" in result.stdout
    assert re.search(r"facts.jsonl:2: `scope`.*\n.*facts.jsonl:3", result.stderr)
