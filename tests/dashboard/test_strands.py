import json

from playwright.sync_api import expect

PASSPHRASE = "a made-up strand passphrase"


def test_a_strand_is_exported_then_verified_previewed_and_merged_elsewhere(dashboard, dashboard_of, helix, tmp_path):
    dashboard.note("Tax rates come from the ibex service")
    dashboard.note("This one stays at home", scope="project:private")
    page = dashboard.open("/strands")
    dashboard.pick("Scopes", dashboard.scope.removeprefix("project:"))
    page.keyboard.press("Escape")
    page.get_by_label("Passphrase").fill(PASSPHRASE)
    page.get_by_label("Repeat it").fill(PASSPHRASE)
    with page.expect_download() as download:
        dashboard.button("Export").click()
    download.value.save_as(strand := tmp_path / "team.dna")

    other = dashboard_of(helix)
    page = other.open("/strands")
    page.get_by_label("Drop a .dna file").set_input_files(strand)
    other.sees("Not trusted yet")
    page.get_by_label("The file's passphrase").fill(PASSPHRASE)
    other.button("Preview the merge").click()
    expect(page.get_by_role("list", name="Changes")).to_contain_text("ibex service")
    expect(other.button("Merge")).to_be_disabled()
    other.check_accessibility()

    page.get_by_label("I have checked this fingerprint").check()
    other.button("Merge").click()
    other.sees("Merged: 1 change")
    arrived = helix.api("GET", "/memories", scope="*")["memories"]
    assert [memory["content"] for memory in arrived] == ["Tax rates come from the ibex service"]

    _check_replacing(other, strand)
    _check_merging_is_tied(other, dashboard, arrived[0]["id"], tmp_path)
    page.get_by_role("tab", name="Keys").click()
    other.button("Stop trusting").click()
    other.sees("You trust only your own key.")


def _check_merging_is_tied(dashboard, sender, memory_id, folder):
    sender.helix.api("PATCH", f"/memories/{memory_id}", {"content": "Tax rates come from the oryx service"})
    sender.helix.run("export", folder / "later.dna", "--scope", sender.scope, HELIX_STRAND_PASSPHRASE=PASSPHRASE)
    dashboard.page.get_by_label("Drop a .dna file").set_input_files(folder / "later.dna")
    dashboard.page.get_by_label("The file's passphrase").fill(PASSPHRASE)
    dashboard.button("Preview the merge").click()
    expect(dashboard.page.get_by_role("list", name="Changes")).to_contain_text("oryx")
    dashboard.helix.api("PATCH", f"/memories/{memory_id}", {"content": "Tax rates come from the yak service"})

    dashboard.button("Merge").click()

    dashboard.sees("The store changed while this was open")
    dashboard.sees("would wait for you in Review")
    assert "yak" in dashboard.stored(memory_id)["content"]


def _check_replacing(dashboard, strand):
    """It lists its losses, takes nothing that was written meanwhile, and can be undone."""
    page, api = dashboard.page, dashboard.helix.api
    dashboard.note("Only this store knows about the heron")
    page.get_by_label("Drop a .dna file").set_input_files(strand)
    page.get_by_label("The file's passphrase").fill(PASSPHRASE)
    dashboard.button("Preview the merge").click()
    dashboard.button("Replace my store").click()
    expect(dashboard.dialog.get_by_role("listitem").filter(has_text="the heron")).to_contain_text("Removed")
    dashboard.note("Written while the dialog was open")
    dashboard.helix.wait()
    dashboard.button("Replace").click()
    expect(dashboard.dialog).to_contain_text("The store changed while this was open")
    expect(dashboard.dialog).to_contain_text("2 removed")
    dashboard.check_accessibility()

    dashboard.button("Replace").click()
    dashboard.sees("Replaced. The store as it was is kept as a backup.")
    # The merge's undo names a version of the history that is gone.
    page.keyboard.press("ControlOrMeta+z")
    page.get_by_role("main").get_by_role("button", name="Undo").click()
    expect(dashboard.dialog).to_contain_text("2 added")
    assert api("GET", "/status")["memories"] == 1
    dashboard.button("Restore this backup").click()
    expect(dashboard.page.get_by_text("Undone", exact=True)).to_be_visible()
    assert api("GET", "/status")["memories"] == 3


def test_plain_exports_come_with_a_warning_and_hold_only_the_chosen_scope(dashboard):
    dashboard.note("The café closes at six")
    dashboard.note("Not for the plain file", scope="project:private")
    page, saved = dashboard.open("/strands"), {}
    dashboard.pick("Scopes", dashboard.scope.removeprefix("project:"))
    page.keyboard.press("Escape")

    for format in ("Markdown", "JSON Lines"):
        page.get_by_role("radio", name=format).click()
        dashboard.sees("This file is not encrypted.")
        with page.expect_download() as download:
            dashboard.button("Export").click()
        saved[download.value.suggested_filename] = download.value.path().read_text(encoding="utf-8").splitlines()

    assert [line for line in saved["helix.md"] if line.startswith("- ")] == ["- The café closes at six"]
    assert [json.loads(line)["content"] for line in saved["helix.jsonl"]] == ["The café closes at six"]


def test_a_file_that_is_no_strand_is_refused(dashboard):
    page = dashboard.open("/strands")
    page.get_by_label("Drop a .dna file").set_input_files({"name": "x.dna", "mimeType": "text/plain", "buffer": b"no"})
    expect(page.get_by_role("main").get_by_role("alert")).to_be_visible()
    expect(dashboard.button("Preview the merge")).to_have_count(0)


def test_a_channel_is_started_synced_and_left(dashboard, tmp_path):
    dashboard.note("Shared with the team")
    page = dashboard.open("/strands", tab="sync")
    dashboard.button("New channel").click()
    page.get_by_label("Place").fill(str(tmp_path))
    page.get_by_label("Share everything").check()
    dashboard.button("Create").click()

    dashboard.button("Sync now").click()
    dashboard.sees("Received 0 changes")
    assert any(path.is_file() for path in tmp_path.rglob("*"))
    dashboard.check_accessibility()

    dashboard.button("Leave").click()
    dashboard.button("Leave the channel").click()
    dashboard.sees("Nothing is synced.")


def test_a_backup_is_made_and_restored(dashboard):
    dashboard.note("Known before the backup")
    page = dashboard.open("/strands", tab="backups")
    dashboard.button("Back up now").click()
    made = page.get_by_role("listitem").filter(has_text="Manual")
    expect(made).to_have_count(1)
    dashboard.note("A mistake made afterwards")

    dashboard.helix.wait()
    made.get_by_role("button", name="Restore").click()
    expect(dashboard.dialog.get_by_role("listitem").filter(has_text="A mistake")).to_contain_text("Removed")
    dashboard.button("Restore this backup").click()

    expect(dashboard.dialog).to_have_count(0)
    dashboard.open_memories()
    expect(dashboard.rows).to_have_count(1)
    expect(dashboard.rows).to_contain_text(["Known before the backup"])
