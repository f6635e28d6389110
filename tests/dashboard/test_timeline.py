from playwright.sync_api import expect


def test_a_version_shows_what_became_what_and_a_rollback_is_previewed(dashboard):
    old = dashboard.note("The worker pool has 4 threads")
    new = dashboard.note("The worker pool has 16 threads", replaces=old)
    dashboard.helix.wait()
    page = dashboard.open("/timeline")
    versions = page.locator("summary")

    versions.filter(has_text="16 threads").first.click()
    expect(page.get_by_role("list", name="Changes")).to_contain_text("4 threads became The worker pool has 16")
    dashboard.check_accessibility()

    versions.filter(has_text="16 threads").first.click()
    versions.filter(has_text="4 threads").last.click()
    dashboard.button("Roll back to here").click()
    expect(dashboard.dialog).to_contain_text("Restored")
    assert dashboard.stored(old)["status"] == "superseded"

    dashboard.button("Roll back").click()
    dashboard.sees("Rolled back to version")
    assert [dashboard.stored(each)["status"] for each in (old, new)] == ["active", "forgotten"]
    dashboard.button("Verify").click()
    dashboard.sees("hash chain is intact")


def test_a_scope_whose_merge_was_undone_is_not_shown_as_renamed(dashboard):
    other, api = f"{dashboard.scope}-too", dashboard.helix.api
    dashboard.note("Builds run at night")
    dashboard.note("Logs go to Loki", scope=other)
    dashboard.helix.wait()
    merged = api("POST", "/scopes/merge", {"scope": other, "into": dashboard.scope})["version"]
    undone = api("POST", f"/history/{merged}/undo")["version"]

    dashboard.open("/timeline").get_by_text(f"v{undone}", exact=True).click()

    dashboard.sees("-too is no longer merged")
