import re

from playwright.sync_api import expect


def setting(dashboard, name):
    return next(each["value"] for each in dashboard.helix.api("GET", "/settings") if each["name"] == name)


def test_a_setting_is_refused_changed_and_reset(dashboard):
    dashboard.expect_failed_requests("400")
    default = setting(dashboard, "llm_daily_cap")
    page = dashboard.open("/settings", tab="models")
    cap = page.get_by_label("LLM daily cap", exact=True)

    cap.fill("-1")
    cap.press("Enter")
    dashboard.sees("is not valid")
    dashboard.check_accessibility()

    cap.fill("25")
    page.get_by_role("link", name="Timeline").click()
    expect(cap).to_have_count(0)
    page.go_back()
    expect(cap).to_have_value("25")
    cap.press("Enter")
    dashboard.sees("Saved, and in force now")
    assert setting(dashboard, "llm_daily_cap") == 25
    dashboard.button("Reset LLM daily cap").click()
    expect(cap).to_have_value(str(default))


def test_a_budget_is_set_for_a_pattern_of_agents(dashboard):
    page = dashboard.open("/settings", tab="recall")
    dashboard.button("Add").click()
    page.get_by_label("Agent", exact=True).fill("local-*")
    page.get_by_role("radio", name="Minimal").click()
    dashboard.button("Save").click()

    expect(page.get_by_role("listitem").filter(has_text="local-*")).to_contain_text("Minimal")
    assert dashboard.helix.api("GET", "/memory/context-budgets", agent="local-llama")["yours"]["tier"] == "C"


def test_the_key_gets_a_passphrase_and_the_doctor_sees_it(dashboard_of, helix):
    dashboard = dashboard_of(helix)
    page = dashboard.open("/settings")
    expect(page.get_by_role("link", name="Django admin")).to_have_attribute("href", "/admin/")

    page.get_by_role("tab", name="Security").click()
    dashboard.button("Set a passphrase").click()
    page.get_by_label("New passphrase").fill("a made-up passphrase")
    expect(dashboard.button("Save")).to_be_disabled()
    page.get_by_label("Repeat it").fill("a made-up passphrase")
    dashboard.button("Save").click()
    dashboard.sees("Locked with a passphrase")

    dashboard.button("Change it").click()
    page.get_by_label("Current passphrase").fill("a made-up passphrase")
    page.keyboard.press("Enter")
    page.keyboard.press("Control+Enter")
    dashboard.button("Cancel").click()

    page.get_by_role("tab", name="Doctor").click()
    expect(page.get_by_role("region", name="Checks")).to_contain_text("passphrase")
    dashboard.check_accessibility()
    assert helix.api("GET", "/status")["key_protection"] == "passphrase"

    page.get_by_role("tab", name="Security").click()
    dashboard.button("Remove it").click()
    page.get_by_label("Current passphrase").fill("a made-up passphrase")
    dashboard.button("Remove the passphrase").click()
    dashboard.sees("Kept in a file beside the store")


def test_a_personal_strand_shows_nothing_about_a_team(dashboard):
    page = dashboard.open("/settings")
    expect(page.get_by_role("switch", name="Start at login")).to_be_enabled()
    page.wait_for_load_state("networkidle")
    expect(page.get_by_role("main")).not_to_contain_text(re.compile("Shared team strand|Member name"))
