from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.dashboard.conftest import browser, dashboard_of  # noqa: F401
from tests.support.daemon import Helix
from tests.support.embedding_server import EmbeddingServer

pytestmark = pytest.mark.postgres_only


def test_a_teams_dashboard_says_who_did_what_and_outlasts_an_outage(own_server, new_member, dashboard_of, tmp_path):  # noqa: F811
    url = own_server.new_database()
    with ThreadPoolExecutor() as pool:
        ann, bob = pool.map(Helix.start, [new_member(url, name) for name in ("ann", "bob")])
    dashboard = dashboard_of(ann)
    page = dashboard.open("/start")
    dashboard.sees("Shared team strand. You are ann.")
    expect(page.get_by_role("main")).not_to_contain_text("encrypted")

    bob.api("POST", "/memories", {"content": "Sessions are kept in Redis"})
    built_on = dashboard.note("We bill monthly")
    dashboard.note("The worker pool has 4 threads")
    bob.api("PATCH", f"/memories/{built_on}", {"content": "We bill yearly"})
    _check_history(dashboard)
    _check_strands(dashboard, tmp_path / "team.dna")

    dashboard.open_memories(open=built_on)
    for credit in ("claude-code · ann", "by ann's claude-code", "Edit by bob"):
        dashboard.sees(credit)
    dashboard.check_accessibility()

    dashboard.expect_failed_requests("503")
    dashboard.button("Edit").click()
    draft = dashboard.panel.get_by_role("textbox")
    draft.fill("We bill weekly")
    own_server.stop()
    dashboard.sees("cannot be reached")
    own_server.start()
    expect(page.get_by_text("cannot be reached")).to_have_count(0)
    bob.tool("memory_note", text="Uploads are kept in S3", scope=dashboard.scope)
    dashboard.sees("Uploads are kept in S3")
    expect(draft).to_have_value("We bill weekly")
    _check_settings(dashboard)


def _check_history(dashboard):
    versions, undo = dashboard.open("/timeline").locator("summary"), dashboard.button("Undo this change")
    versions.filter(has_text="Redis").filter(has_text="by bob").click()
    dashboard.sees("Only bob can undo this.")
    expect(undo).to_have_count(0)
    dashboard.button("Roll back to here").click()
    dashboard.sees("Only your own changes go back. Your teammates' changes stay. 1 memory of yours will stay too")
    dashboard.page.keyboard.press("Escape")
    versions.filter(has_text="4 threads").click()
    expect(undo).to_have_count(1)


def _check_strands(dashboard, file):
    dashboard.open("/strands", tab="backups")
    dashboard.sees("only this home's own file")
    dashboard.helix.run("export", file, HELIX_STRAND_PASSPHRASE="a long enough phrase")
    page = dashboard.open("/strands")
    page.get_by_label("Drop a .dna file").set_input_files(file)
    page.get_by_label("The file's passphrase").fill("a long enough phrase")
    dashboard.button("Preview the merge").click()
    dashboard.sees("The whole team will see what you merge.")
    expect(dashboard.button("Replace my store")).to_have_count(0)


def _check_settings(dashboard):
    expect(dashboard.open("/settings").get_by_label("Member name")).to_have_value("ann")
    dashboard.button("Remove bob").click()
    dashboard.button("Remove").click()
    dashboard.sees("Removed bob")
    assert dashboard.helix.api("GET", "/status")["team"]["members"] == ["ann"]
    dashboard.button("Undo").click()
    dashboard.sees("Undone")
    expect(dashboard.button("Remove bob")).to_be_visible()
    dashboard.open("/settings", tab="security")
    dashboard.sees("in Postgres as clear text")
    dashboard.open("/settings", tab="models")
    dashboard.sees("The whole team searches with one embedding model.")
    move = dashboard.button("Move the team to this model")
    expect(move).to_have_count(0)
    with EmbeddingServer(64) as server:
        dashboard.helix.api("PATCH", "/settings", {"embedding_url": server.url, "embedding_model": "tiny"})
        dashboard.open("/settings", tab="models")
        dashboard.sees("The team uses another model")
        move.click()
        dashboard.button("Move the team").click()
        expect(dashboard.dialog).to_have_count(0)
        expect(move).to_have_count(0)
        dashboard.helix.wait()
    assert "tiny" in dashboard.helix.api("GET", "/status")["embedding_space"]
