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
    dashboard.expect_failed_requests("400")
    page.get_by_label("Tokens a recall").fill("6")
    dashboard.button("Save").click()
    dashboard.sees("out of range")
    dashboard.note("A refused form changes nothing", agent="intern")
    page.get_by_label("Tokens a recall").fill("600")
    dashboard.check_accessibility()
    dashboard.button("Save").click()

    expect(row).to_contain_text("only reads any scope · 600 tokens")
    with pytest.raises(HelixError, match="read"):
        dashboard.note("Backups are optional", agent="intern")
    dashboard.helix.token("intern")
    page.reload()
    row = page.get_by_role("region", name="Who has connected").get_by_role("listitem").filter(has_text="intern")
    row.get_by_role("button", name="Revoke").click()
    expect(dashboard.dialog).to_contain_text("deletes its 1 token for good")
    dashboard.dialog.get_by_role("button", name="Revoke").click()
    expect(row).to_contain_text("Revoked")
    dashboard.check_accessibility()


def test_a_token_is_shown_once_and_works_until_it_is_deleted(dashboard):
    page = dashboard.open("/agents")
    dashboard.button("New token").click()
    page.get_by_label("Agent", exact=True).fill("nightly-script")
    dashboard.button("Create").click()
    bearer = {"Authorization": f"Bearer {dashboard.dialog.locator('pre').first.inner_text()}"}
    dashboard.button("Close").click()
    assert page.request.get("/api/v1/memory/tools", headers=bearer).status == 200

    row = page.get_by_role("region", name="Tokens").get_by_role("listitem").filter(has_text="nightly-script")
    row.get_by_role("button", name="Delete token").click()
    dashboard.button("Delete").click()

    expect(dashboard.dialog).to_have_count(0)
    assert page.request.get("/api/v1/memory/tools", headers=bearer).status == 401


def test_every_page_says_of_a_limited_token_what_it_really_gets(dashboard, request):
    project, other = dashboard.scope.removeprefix("project:"), "project:beyond-the-token"
    dashboard.note("The plover queue holds refunds")
    dashboard.note("The plover queue is secret here", scope=other)
    everywhere = dashboard.note("The plover queue is known everywhere", scope="global")
    request.addfinalizer(lambda: dashboard.helix.tool("memory_forget", id=everywhere, scope="global"))
    page = dashboard.open("/agents")
    dashboard.button("New token").click()
    page.get_by_label("Agent", exact=True).fill("auditor")
    expect(page.get_by_role("group", name="Default scope")).to_contain_text("No default scope")
    dashboard.pick("Scopes", project, within=page.get_by_role("group", name="May reach"))
    page.keyboard.press("Escape")
    page.get_by_label("Read only").check()
    dashboard.check_accessibility()
    dashboard.button("Create").click()
    expect(dashboard.dialog).to_contain_text(f"names no scope goes to {dashboard.scope}")
    entry = json.loads(dashboard.dialog.locator("pre").last.inner_text())["mcpServers"]["helix"]
    dashboard.button("Close").click()
    row = page.get_by_role("region", name="Who has connected").get_by_role("listitem").filter(has_text="auditor")
    expect(row).to_contain_text(f"by token, only reads {project}")
    expect(row).not_to_contain_text("writes")

    def call(tool, **arguments):
        return page.request.post(f"/api/v1/tools/{tool}", headers=entry["headers"], data=arguments)

    dashboard.helix.wait()
    dashboard.open("/playground", q="plover queue")
    dashboard.pick("Agent", "auditor")
    expect(page.get_by_role("region", name="Candidates").get_by_role("listitem")).to_contain_text(["holds refunds"])
    expect(page.locator("pre")).not_to_contain_text("known everywhere")
    assert json.loads(page.locator("pre").inner_text()) == call("memory_search", query="plover queue").json()
    dashboard.expect_failed_requests("403")
    dashboard.pick("Scope", "beyond-the-token")
    dashboard.sees("auditor has no access to this scope.")

    call("memory_search", query="plover", scope=other)
    call("memory_note", text="Refused")
    call("memory_walrus")
    dashboard.open("/agents", tab="activity", agent="auditor")
    calls = page.get_by_role("region", name="What agents read").get_by_role("listitem")
    expect(calls).to_contain_text(["Not found", "Refused", "Refused", "1 memory"])

    dashboard.helix.tool("memory_list", agent="auditor")
    dashboard.open("/agents")
    expect(row).to_contain_text(f"by stdio or hooks, reads and writes any scope · by token, only reads {project}")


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
    expect(page.get_by_text("Would change").first).to_be_in_viewport()
    assert "helix" not in config.read_text()

    page.get_by_label("Connect over HTTP").check()
    page.get_by_role("group", name="Default scope").get_by_role("button").click()
    page.get_by_role("combobox").fill("webshop")
    page.keyboard.press("Enter")
    dashboard.dialog.get_by_role("button", name="Connect", exact=True).click()
    dashboard.sees("a call that names no scope goes to project:webshop")
    dashboard.check_accessibility()
    dashboard.button("Close").click()
    expect(row).to_contain_text("starts in webshop")
    headers = json.loads(config.read_text())["mcpServers"]["helix"]["headers"]
    saved = page.request.post("/api/v1/tools/memory_note", headers=headers, data={"text": "Carts expire"}).json()
    assert dashboard.stored(saved["id"])["scope"] == "project:webshop"
    row.get_by_role("button", name="Disconnect").click()
    expect(row).not_to_contain_text("Connected")

    row.get_by_role("button", name="Connect").click()
    expect(row).to_contain_text("Connected")
    assert set(json.loads(config.read_text())["mcpServers"]) == {"other", "helix"}
    row.get_by_role("button", name="Disconnect").click()
    expect(row).not_to_contain_text("Connected")
    assert "helix" not in config.read_text()
