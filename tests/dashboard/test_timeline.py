from playwright.sync_api import expect

from tests.support.imports import notes_file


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


def test_a_rollback_lists_everything_and_takes_nothing_that_it_did_not_list(dashboard):
    api = dashboard.helix.api
    note, other = dashboard.note("Releases are cut on Mondays"), dashboard.note("The changelog is generated")
    dashboard.helix.wait()
    start = api("GET", "/status")["strand_version"]
    api("PATCH", f"/memories/{note}", {"content": "Releases are cut on Tuesdays", "pinned": True})
    dashboard.helix.tool("memory_relate", from_id=note, to_id=other, relation="depends_on", scope=dashboard.scope)
    dashboard.helix.wait()
    dashboard.open("/timeline").get_by_text(f"v{start}", exact=True).click()

    dashboard.button("Roll back to here").click()
    for detail in ("pinned became not pinned", "Link removed: depends on “The changelog is generated”", "2 sources"):
        expect(dashboard.dialog).to_contain_text(detail)
    late = dashboard.note("Written while the dialog was open")
    dashboard.button("Roll back").click()

    dashboard.sees("The store changed while this was open")
    expect(dashboard.dialog).to_contain_text("Written while the dialog was open")
    assert dashboard.stored(late)["status"] == "active"
    dashboard.check_accessibility()
    dashboard.button("Roll back").click()
    dashboard.sees(f"Rolled back to version {start}")
    assert (dashboard.stored(late)["status"], dashboard.stored(note)["pinned"]) == ("forgotten", False)
    dashboard.button("Undo").click()
    expect(dashboard.page.get_by_text("Undone", exact=True)).to_be_visible()
    assert (dashboard.stored(late)["status"], dashboard.stored(note)["pinned"]) == ("active", True)


def test_an_import_is_one_entry_and_the_store_can_go_back_to_before_its_first_version(dashboard_of, helix, tmp_path):
    dashboard = dashboard_of(helix)
    dashboard.note("The first thing that was said")
    helix.run("ingest", notes_file(tmp_path, *(f"Shelf {n} holds parcels" for n in range(210))), "--as-is")
    page = dashboard.open("/timeline")
    changes = page.get_by_role("list", name="Changes").get_by_role("listitem").filter(has_text="Shelf")
    expect(page.locator("summary")).to_have_count(2)

    page.get_by_text("Import", exact=True).click()
    dashboard.sees("200 of 210 are listed")
    dashboard.button("List more").click()
    expect(changes).to_have_count(210)
    dashboard.button("Show its 2 versions").click()
    expect(page.locator("summary")).to_have_count(4)
    dashboard.button("Undo this import").click()
    dashboard.dialog.get_by_role("button", name="List more").click()
    expect(dashboard.dialog).to_contain_text("Shelf 209")
    dashboard.button("Undo the import").click()
    dashboard.sees("Undid the import")
    assert helix.api("GET", "/status")["memories"] == 1

    dashboard.button("Roll back to the beginning").click()
    expect(dashboard.dialog).to_contain_text("The first thing that was said")
    dashboard.button("Roll back").click()
    dashboard.sees("Rolled back to the beginning")
    assert helix.api("GET", "/status")["memories"] == 0


def test_an_open_version_drops_purged_text_and_the_admin_has_a_memorys_history(dashboard):
    note = dashboard.note("The codename is Bluefin")
    dashboard.helix.api("PATCH", f"/memories/{note}", {"content": "The codename is Marlin"})
    page = dashboard.open("/admin/memory/memory/", q=note)
    page.get_by_role("link", name=note).click()
    page.get_by_role("link", name="History").click()
    expect(page.locator("#result_list tbody tr")).to_contain_text(["codename is Marlin", "codename is Bluefin"])

    dashboard.open("/timeline").locator("summary").filter(has_text="Bluefin").click()
    expect(page.get_by_role("list", name="Changes")).to_contain_text("Bluefin")
    dashboard.helix.api("POST", "/purge", {"ids": [note]})
    expect(page.get_by_role("main")).not_to_contain_text("codename")
