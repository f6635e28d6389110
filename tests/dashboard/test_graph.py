import pytest
from playwright.sync_api import expect

from helix_sdk.errors import HelixError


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


def test_expanding_a_node_stays_in_its_scope(dashboard_helix):
    def note(text, scope):
        return dashboard_helix.tool("memory_note", text=text, scope=scope)["id"]

    ours, theirs = note("Search runs on Typesense", "project:ours"), note("We dropped Typesense", "project:theirs")

    for node in (ours, "entity:typesense"):
        around = dashboard_helix.api("GET", "/graph/around", node=node, scope="project:ours")
        assert [each["id"] for each in around["nodes"]] == [ours]
    with pytest.raises(HelixError, match="not a memory or an entity"):
        dashboard_helix.api("GET", "/graph/around", node=theirs, scope="project:ours")
