import json

from playwright.sync_api import expect


def test_the_playground_shows_the_very_reply_and_what_the_budget_cut(dashboard):
    for kind in ("refund", "invoice", "payout", "dispute"):
        content = f"The {kind} webhook failed during the {kind} migration and was replayed"
        dashboard.helix.tool("memory_write", content=content, type="episode", scope=dashboard.scope)
    dashboard.helix.wait()
    page = dashboard.open("/playground", scope=dashboard.scope)
    dashboard.sees("See what an agent would get")

    page.keyboard.press("/")
    page.keyboard.type("webhook failed")
    dashboard.pick("Agent", "tester")
    page.get_by_label("Budget in tokens").fill("200")

    dashboard.sees("of 200 tokens")
    candidates = page.get_by_role("region", name="Candidates")
    expect(candidates.get_by_text("Cut", exact=True).first).to_be_visible()
    expect(candidates.get_by_role("listitem").first).to_contain_text("meaning")
    real = dashboard.helix.tool("memory_search", query="webhook failed", scope=dashboard.scope, budget_tokens=200)
    assert json.loads(page.locator("pre").inner_text()) == real
    dashboard.check_accessibility()

    page.get_by_label("As of").fill("2020-01-01")
    dashboard.sees("Nothing in this scope matches.")
    page.get_by_role("radio", name="Briefing").click()
    expect(page.locator("pre")).to_contain_text("# ")
