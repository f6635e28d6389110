from playwright.sync_api import expect


def test_insights_count_what_really_happened(dashboard):
    helix = dashboard.helix
    dashboard.note("The sandbox is at https://ops:made4up9word@sandbox.test/admin")
    helix.tool("memory_write", content="ok thanks", scope=dashboard.scope)
    helix.tool("memory_search", query="sandbox", scope=dashboard.scope)
    helix.wait()

    page = dashboard.open("/insights")

    expect(page.get_by_role("definition").first).to_have_text(str(helix.api("GET", "/status")["memories"]))
    expect(page.get_by_role("region", name="Secrets redacted")).to_contain_text("Password")
    expect(page.get_by_role("region", name="What the gate dropped").get_by_role("listitem").first).to_be_visible()
    expect(page.get_by_role("region", name="Growth").locator(".recharts-bar-rectangle path").last).to_be_visible()
    expect(page.get_by_role("region", name="Recall latency").locator(".recharts-line-dot").first).to_be_visible()
    dashboard.check_accessibility()
