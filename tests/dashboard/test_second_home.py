"""What takes two homes, each with its own dashboard."""

import re

from playwright.sync_api import expect

PASSPHRASE = "a made-up passphrase"


def own_key(dashboard):
    return dashboard.helix.api("GET", "/keys")["own"]


def contents(dashboard):
    return sorted(each["content"] for each in dashboard.helix.api("GET", "/memories", scope="*")["memories"])


def sync(*dashboards):
    for dashboard in dashboards:
        with dashboard.page.expect_response("**/sync/run"):
            dashboard.button("Sync now").click()
        expect(dashboard.button("Sync now")).to_be_enabled()


def download_under_a_passphrase(dashboard, action, path):
    dashboard.page.get_by_label("Passphrase").fill(PASSPHRASE)
    dashboard.page.get_by_label("Repeat it").fill(PASSPHRASE)
    with dashboard.page.expect_download() as download:
        dashboard.button(action).click()
    download.value.save_as(path)


def test_a_channel_is_joined_and_read_only_while_its_owner_allows(dashboard, dashboard_of, helix, tmp_path, request):
    owner, guest, folder = dashboard, dashboard_of(helix), tmp_path / "shared"
    folder.mkdir()
    owner.note("Invoices are kept for ten years")
    page = guest.open("/strands", tab="sync")
    guest.button("Join").click()
    page.get_by_label("Place").fill(str(folder))
    guest.button("Look there").click()
    guest.sees("There is no channel in that place.")

    owner.helix.api("POST", "/sync/init", {"location": str(folder), "scopes": [owner.scope], "every_minutes": 0})
    request.addfinalizer(lambda: owner.helix.api("POST", "/sync/leave", {}))
    guest.button("Look there").click()
    expect(guest.dialog).to_contain_text(own_key(owner)["fingerprint"])
    join = guest.dialog.get_by_role("button", name="Join")
    expect(join).to_be_disabled()
    page.get_by_label("This is the fingerprint").check()
    join.click()
    guest.sees("You are not a member yet.")
    sync(guest)
    expect(page.get_by_text("Received")).to_have_count(0)
    assert "nothing is synced until" in helix.run("sync").stdout
    expect(guest.button("Add a member")).to_have_count(0)

    owner.open("/strands", tab="sync")
    owner.button("Add a member").click()
    owner.page.get_by_label("Public key").fill(own_key(guest)["key"])
    owner.page.get_by_label("Name", exact=True).fill("Laptop")
    owner.button("Add").click()
    expect(owner.button("Remove Laptop")).to_be_visible()
    sync(owner, guest)
    expect(page.get_by_text("You are not a member yet.")).to_have_count(0)
    assert contents(guest) == ["Invoices are kept for ten years"]

    guest.open("/memories")
    folder.rename(away := tmp_path / "unmounted")
    helix.api("POST", "/sync/run", {})  # As its schedule would.
    notice = page.get_by_role("status").filter(has_text="Sync through default is not working")
    notice.get_by_role("link", name="Strands › Sync").click()
    expect(page.get_by_role("alert")).to_contain_text("There is no folder at")
    guest.check_accessibility()
    assert "see `helix sync status`" in "".join(helix.json("status")["notices"])
    away.rename(folder)
    sync(guest)
    expect(notice).to_have_count(0)

    owner.button("Remove Laptop").click()
    owner.button("Remove").click()
    expect(owner.dialog).to_have_count(0)
    expect(owner.button("Remove Laptop")).to_have_count(0)
    owner.note("Staging lives in Frankfurt")
    sync(owner, guest)
    expect(page.get_by_role("alert")).to_contain_text("You were removed from this channel")
    expect(notice).to_be_visible()
    expect(page.get_by_role("main")).not_to_contain_text(re.compile("Received|helix sync"))
    told = helix.run("sync", check=False)
    assert (told.returncode, told.stdout, "You were removed" in told.stderr) == (1, "", True)
    assert contents(guest) == ["Invoices are kept for ten years"]


def test_an_identity_and_a_store_move_to_a_new_home(dashboard, dashboard_of, helix, tmp_path):
    old, new = dashboard, dashboard_of(helix)
    old.note("Refunds need two approvals")
    new.note("Only the new home knew this")
    old.open("/strands", tab="keys")
    old.button("Save my identity").click()
    download_under_a_passphrase(old, "Download", identity := tmp_path / "saved.identity")
    old.open("/strands")
    old.pick("Scopes", old.scope.removeprefix("project:"))
    old.page.keyboard.press("Escape")
    download_under_a_passphrase(old, "Export", strand := tmp_path / "moved.dna")

    new.expect_failed_requests("40[03]")
    page = new.open("/strands", tab="keys")
    new.button("Use a saved identity").click()
    page.get_by_label("Identity file").set_input_files(identity)
    page.get_by_label("Its passphrase").fill("not the one")
    new.button("Replace my key").click()
    new.sees("Wrong passphrase")
    page.get_by_label("Its passphrase").fill(PASSPHRASE)
    new.button("Replace my key").click()
    expect(page.get_by_role("region", name="Your public key")).to_contain_text(own_key(old)["key"])

    page.get_by_role("tab", name="Files").click()
    page.get_by_label("Drop a .dna file").set_input_files(strand)
    page.get_by_label("The file's passphrase").fill(PASSPHRASE)
    new.button("Preview the merge").click()
    new.button("Replace my store").click()
    new.button("Replace").click()
    new.sees("Replaced. The store as it was is kept as a backup.")
    assert contents(new) == ["Refunds need two approvals"]
    page.get_by_role("tab", name="Backups").click()
    expect(new.button("Restore").first).to_be_visible()
