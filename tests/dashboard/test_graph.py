import re

import pytest
from playwright.sync_api import expect

from helix_sdk.errors import HelixError
from tests.support.imports import notes_file


def test_the_graph_is_drawn_searched_and_expanded_beyond_what_was_loaded(dashboard):
    dashboard.note("Invoices are rendered by Gotenberg")
    dashboard.note("Nobody may upgrade Gotenberg without a load test")
    dashboard.note("Logs are kept for a month")
    page = dashboard.open("/graph", scope=dashboard.scope, limit=1)
    dashboard.sees("1 node, 0 edges")
    expect(page.get_by_role("img", name="The graph")).to_have_attribute("aria-busy", "false")
    expect(page.locator("canvas").first).to_be_visible()

    page.get_by_role("searchbox").fill("who renders invoices")
    page.get_by_role("button", name="Invoices are rendered").click()

    dashboard.sees("4 nodes, 2 edges")
    card = page.get_by_role("complementary", name="Selected node")
    card.get_by_role("button", name="Gotenberg").click()
    expect(card).to_contain_text("without a load test")
    dashboard.check_accessibility()


def test_every_memory_of_an_entity_can_be_reached_and_what_is_gone_leaves_the_page(dashboard, tmp_path):
    helix = dashboard.helix
    oldest = dashboard.note("Only Marisol may restart Kestrel")
    notes = notes_file(tmp_path, *(f"Tenant {number} is served by Kestrel" for number in range(69)))
    helix.run("ingest", notes, "--as-is", "--scope", dashboard.scope)
    page = dashboard.open("/graph", scope=dashboard.scope, limit=2)
    card = page.get_by_role("complementary", name="Selected node")
    dashboard.sees("3 nodes")

    page.get_by_role("searchbox").fill("kestrel")
    dashboard.button("Kestrel").click()
    expect(card).to_contain_text("related memories are not drawn yet")
    card.get_by_role("button", name=re.compile(r"Show \d+ more")).click()
    expect(card.get_by_role("listitem")).to_have_count(70)

    card.get_by_role("button", name="Only Marisol").click()
    dashboard.button("Expand").click()
    dashboard.sees("already shown")
    dashboard.expect_failed_requests("404")
    helix.api("POST", "/purge", {"ids": [oldest]})
    dashboard.sees("70 nodes")
    expect(page.get_by_role("main")).not_to_contain_text("Marisol")


def test_expanding_a_node_stays_in_its_scope(dashboard_helix):
    def note(text, scope):
        return dashboard_helix.tool("memory_note", text=text, scope=scope)["id"]

    ours, theirs = note("Search runs on Typesense", "project:ours"), note("We dropped Typesense", "project:theirs")

    for node in (ours, "entity:typesense"):
        around = dashboard_helix.api("GET", "/graph/around", node=node, scope="project:ours")
        assert [each["id"] for each in around["nodes"]] == [ours]
    with pytest.raises(HelixError, match="not a memory or an entity"):
        dashboard_helix.api("GET", "/graph/around", node=theirs, scope="project:ours")
