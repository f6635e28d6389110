import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from helix_sdk.errors import HelixError
from mcp_bridge.resources import RESOURCES


def test_an_agent_is_limited_and_revoked(dashboard):
    dashboard.note("Backups run at midnight", agent="intern")
    page = dashboard.open("/agents")
    row = page.get_by_role("listitem").filter(has_text="intern")

    row.get_by_role("button", name="Limits").click()
    page.get_by_label("Read only").check()
    page.get_by_label("Tokens a recall").fill("600")
    dashboard.check_accessibility()
    dashboard.button("Save").click()

    expect(row).to_contain_text("only reads any scope · 600 tokens")
    with pytest.raises(HelixError, match="read"):
        dashboard.note("Backups are optional", agent="intern")
    row.get_by_role("button", name="Revoke").click()
    expect(row).to_contain_text("Revoked")
    dashboard.check_accessibility()


def test_a_token_is_shown_once_and_works_until_it_is_deleted(dashboard):
    page = dashboard.open("/agents")
    dashboard.button("New token").click()
    page.get_by_label("Agent", exact=True).fill("nightly-script")
    dashboard.button("Create").click()
    bearer = {"Authorization": f"Bearer {dashboard.dialog.locator('pre').inner_text()}"}
    dashboard.button("Close").click()
    assert page.request.get("/api/v1/memory/tools", headers=bearer).status == 200

    row = page.get_by_role("region", name="Tokens").get_by_role("listitem").filter(has_text="nightly-script")
    row.get_by_role("button", name="Delete token").click()
    dashboard.button("Delete").click()

    expect(dashboard.dialog).to_have_count(0)
    assert page.request.get("/api/v1/memory/tools", headers=bearer).status == 401


def test_what_an_agent_read_leads_to_the_memory_and_back(dashboard):
    dashboard.note("The heron service resizes uploads")
    dashboard.helix.tool("memory_search", agent="reader", query="heron", scope=dashboard.scope)
    page = dashboard.open("/agents", tab="activity", agent="reader")
    dashboard.sees("memory_search")
    dashboard.check_accessibility()

    page.get_by_role("link", name="The heron service").click()

    expect(dashboard.panel.get_by_role("region", name="Recalled by")).to_contain_text("reader · 1 time")


def test_every_tool_and_resource_can_be_browsed(dashboard):
    page = dashboard.open("/agents", tab="tools")
    expect(page.get_by_role("region", name="Tools").get_by_role("listitem")).to_have_count(10)
    page.get_by_text("memory_search", exact=True).click()
    dashboard.sees("budget_tokens")
    dashboard.check_accessibility()

    page.get_by_role("button", name="Resource:").click()
    assert sorted(page.get_by_role("option").all_inner_texts()) == sorted(f"helix://{name}" for name in RESOURCES)
    page.get_by_role("option", name="routing-guide").click()
    expect(page.locator("pre")).to_contain_text("intent_keywords")


def test_an_agent_on_this_machine_is_connected_with_a_click(dashboard):
    config = Path(dashboard.helix.environment["HOME"], ".cursor", "mcp.json")
    config.parent.mkdir()
    config.write_text('{"mcpServers": {"other": {"command": "other"}}}')
    page = dashboard.open("/start")
    row = page.get_by_role("region", name="Connect your agents").get_by_role("listitem").filter(has_text="Cursor")

    dashboard.button("Options for Cursor").click()
    dashboard.dialog.get_by_role("button", name="Preview").click()
    dashboard.sees("Would change")
    dashboard.button("Close").click()
    assert "helix" not in config.read_text()

    row.get_by_role("button", name="Connect").click()
    expect(row).to_contain_text("Connected")
    assert set(json.loads(config.read_text())["mcpServers"]) == {"other", "helix"}
    row.get_by_role("button", name="Disconnect").click()
    expect(row).not_to_contain_text("Connected")
    assert "helix" not in config.read_text()
