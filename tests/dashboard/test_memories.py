import json
import re

from playwright.sync_api import expect

from tests.support.conversations import HookedChat
from tests.support.store import make_repository

POSTGRES = "We picked Postgres for billing because invoices need ACID transactions"
ERRORS = "All API errors use RFC-7807 problem+json"


def test_an_agents_note_appears_without_a_reload(dashboard):
    dashboard.note(ERRORS)
    page = dashboard.open_memories()
    expect(dashboard.rows).to_have_count(1)
    page.evaluate("window.isSameDocument = true")

    dashboard.note(POSTGRES, agent="cursor")

    expect(dashboard.rows).to_contain_text([POSTGRES, ERRORS])
    assert page.evaluate("window.isSameDocument")
    dashboard.check_accessibility()


def test_markup_in_a_memory_stays_text(dashboard):
    markup = "The banner is <script>window.ran = 1</script> and <img src=x onerror='window.ran = 1'> **today**"
    dashboard.note(markup)
    page = dashboard.open_memories()

    dashboard.rows.get_by_text(markup).click()

    expect(dashboard.panel.get_by_text(markup)).to_be_visible()
    expect(page.get_by_role("main").locator("script, img, strong")).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_a_memory_is_added_edited_forgotten_and_brought_back(dashboard):
    page = dashboard.open_memories()
    dashboard.button("New memory").click()
    page.get_by_role("textbox", name="Memory").fill("Releases are cut on Tuesdays")
    dashboard.check_accessibility()
    dashboard.button("Save").click()

    dashboard.rows.get_by_text("Tuesdays").click()
    dashboard.button("Edit").click()
    page.get_by_role("textbox", name="Memory").fill("Releases are cut on Fridays")
    page.keyboard.press("Control+Enter")
    expect(dashboard.rows).to_contain_text(["Releases are cut on Fridays"])
    expect(dashboard.panel.locator("del")).to_have_text("Tuesdays")

    dashboard.button("Forget").click()
    expect(dashboard.rows).to_have_count(0)
    page.get_by_role("listitem").filter(has_text="Forgot 1 memory").get_by_role("button", name="Undo").click()
    expect(dashboard.rows).to_contain_text(["Releases are cut on Fridays"])


def test_an_edit_that_collides_says_so_and_overwrites_nothing(dashboard):
    memory_id = dashboard.note("The request timeout is 30s")
    page = dashboard.open_memories(open=memory_id)
    dashboard.button("Edit").click()
    editor = page.get_by_role("textbox", name="Memory")
    editor.fill("The request timeout is 45s")

    dashboard.note("The request timeout is 90s", replaces=memory_id)

    dashboard.sees("This memory changed while you were editing it.")
    dashboard.sees("The last change was by claude-code. It is now superseded.")
    expect(dashboard.button("Save")).to_be_disabled()
    expect(editor).to_have_value("The request timeout is 45s")
    assert dashboard.stored(memory_id)["content"] == "The request timeout is 30s"


def test_a_collision_is_caught_even_when_its_news_never_arrived(dashboard):
    memory_id = dashboard.note("The cache holds 100 entries")
    dashboard.page.route_web_socket("**/ws", lambda socket: None)
    dashboard.expect_failed_requests("409")
    page = dashboard.open_memories(open=memory_id)
    dashboard.button("Edit").click()
    page.get_by_role("textbox", name="Memory").fill("The cache holds 200 entries")
    dashboard.helix.api("PATCH", f"/memories/{memory_id}", {"content": "The cache holds 500 entries"})

    dashboard.button("Save").click()

    expect(dashboard.panel.get_by_role("status").locator("ins")).to_have_text("500")
    assert dashboard.stored(memory_id)["content"] == "The cache holds 500 entries"
    dashboard.button("Carry on with mine").click()
    dashboard.button("Save").click()
    expect(dashboard.rows).to_contain_text(["200 entries"])


def test_search_and_filters_live_in_the_address(dashboard):
    dashboard.note(POSTGRES)
    dashboard.note(ERRORS, agent="cursor")
    dashboard.helix.tool("memory_forget", id=dashboard.note("The old queue was RabbitMQ"), scope=dashboard.scope)
    page = dashboard.open_memories()

    page.get_by_role("searchbox").press_sequentially("why that database for payments?")
    expect(dashboard.rows.first).to_contain_text(POSTGRES)
    page.get_by_role("searchbox").clear()
    dashboard.pick("Agent", "cursor")
    page.reload()
    expect(dashboard.rows).to_contain_text([ERRORS])
    expect(dashboard.rows).to_have_count(1)

    dashboard.pick("Agent", "Any agent")
    dashboard.pick("Status", "Forgotten")
    expect(dashboard.rows).to_contain_text(["RabbitMQ"])
    dashboard.pick("Type", "Snippet")
    dashboard.sees("No memories match")
    expect(page).to_have_url(re.compile("status=forgotten&type=snippet"))


def test_the_keyboard_selects_pins_moves_and_undoes_in_bulk(dashboard):
    ids = [dashboard.note(text) for text in (POSTGRES, ERRORS, "Logs are kept for a month")]
    page = dashboard.open_memories()
    expect(dashboard.rows).to_have_count(3)

    for key in "jxjxp":
        page.keyboard.press(key)
    dashboard.sees("Pinned 2 memories")
    assert [dashboard.stored(each)["pinned"] for each in ids] == [False, True, True]

    page.keyboard.press("m")
    dashboard.dialog.get_by_role("combobox").fill("elsewhere")
    page.keyboard.press("Enter")
    expect(dashboard.rows).to_have_count(1)
    assert dashboard.stored(ids[1])["scope"] == "project:elsewhere"

    dashboard.sees("Moved 2 memories")
    page.keyboard.press("Control+z")
    expect(dashboard.rows).to_have_count(3)


def test_two_memories_are_related_and_unrelated(dashboard):
    dashboard.note(POSTGRES)
    page = dashboard.open_memories(open=dashboard.note("Invoice numbers come from a sequence"))
    dashboard.button("Relate").click()
    dashboard.pick("Relation", "Depends on")
    page.get_by_role("combobox", name="The other memory").fill("Postgres")
    page.get_by_role("option", name=POSTGRES).click()

    links = dashboard.panel.get_by_role("region", name="Links")
    expect(links).to_contain_text(f"Depends on{POSTGRES}")
    dashboard.button("Remove the link").click()
    expect(links).to_have_count(0)


def test_the_panel_says_who_said_it_and_what_it_replaced(dashboard):
    old = dashboard.note("CI runs on Jenkins")
    dashboard.open_memories(open=dashboard.note("CI runs on Buildkite", agent="codex", replaces=old))

    expect(dashboard.panel.get_by_role("region", name="Where it came from")).to_contain_text("codex")
    dashboard.check_accessibility()
    dashboard.panel.get_by_role("button", name="Replaced CI runs on Jenkins").click()
    expect(dashboard.panel).to_contain_text("Superseded")


def test_a_procedure_shows_as_steps_and_a_snippet_as_code(dashboard):
    steps, code = ["Tag the commit", "Push the tag"], "for name in names:\n    print(name)"
    dashboard.helix.tool("memory_learn", trigger="Cutting a release", steps=steps, scope=dashboard.scope)
    dashboard.helix.tool("memory_write", content=code, type="snippet", scope=dashboard.scope)
    dashboard.open_memories()

    dashboard.rows.get_by_text("Cutting a release").click()
    expect(dashboard.panel.get_by_role("list", name="Steps").get_by_role("listitem")).to_contain_text(steps)
    dashboard.rows.get_by_text("for name in names").click()
    assert dashboard.panel.locator("pre code").inner_text() == code


def test_a_long_list_loads_as_it_scrolls_and_draws_only_what_shows(dashboard, tmp_path):
    lines = tmp_path / "many.jsonl"
    lines.write_text("\n".join(json.dumps({"content": f"Shard {n} is on host {n}."}) for n in range(150)))
    dashboard.helix.run("ingest", lines, "--as-is", "--scope", dashboard.scope)
    page = dashboard.open_memories()
    dashboard.rows.first.hover()

    for last in ("Shard 90 is", "Shard 0 is"):
        page.mouse.wheel(0, 2000 if "90" in last else 20_000)
        dashboard.sees(last)
        expect(page.get_by_role("list", name="Memories")).to_have_css("height", "6000px")

    assert dashboard.rows.count() < 50


def test_a_purge_says_first_which_backups_go_and_leaves_nothing_to_restore(dashboard_of, helix):
    dashboard = dashboard_of(helix)  # One that has run for minutes makes a backup of its own.
    dashboard.expect_failed_requests("404.*/memories/")  # The purge can overtake a fetch for the panel.

    def backups():
        return {backup["name"] for backup in dashboard.helix.api("GET", "/backups")}

    page = dashboard.open_memories(status="any", open=dashboard.note("The door code is on the wombat mug"))
    dashboard.helix.run("backups", "make")
    dashboard.button("Purge").click()
    expect(dashboard.dialog).to_contain_text("cannot be undone")
    expect(dashboard.dialog).to_contain_text("backup")
    dashboard.check_accessibility()
    dashboard.helix.run("backups", "make")
    dashboard.button("Purge for good").click()
    dashboard.sees("The list changed while this was open")
    before = backups()
    announced = {name for name in before if name in dashboard.dialog.inner_text()}
    dashboard.button("Purge for good").click()

    dashboard.sees("Purged 1 memory")
    assert len(announced) >= 2
    assert before - backups() == announced
    dashboard.sees("No memories match")
    expect(page.get_by_text("wombat")).to_have_count(0)
    assert "wombat" not in str(dashboard.helix.api("GET", "/history"))


def test_the_keys_reach_an_open_memory_that_is_not_in_the_list(dashboard):
    listed, linked = dashboard.note(ERRORS), dashboard.note(POSTGRES, scope=f"{dashboard.scope}-too")
    page = dashboard.open_memories(open=linked)
    expect(dashboard.rows).to_have_count(1)
    expect(dashboard.panel).to_contain_text(POSTGRES)

    page.keyboard.press("p")

    dashboard.sees("Pinned 1 memory")
    assert [dashboard.stored(each)["pinned"] for each in (listed, linked)] == [False, True]


def test_the_page_opens_on_notes_and_the_address_picks_a_kind_or_a_file(dashboard, tmp_path):
    (tmp_path / "ops.md").write_text("- Deploys go out through the blue cluster first.\n")
    (tmp_path / "style.md").write_text("- Money is always held as integer cents.\n")
    dashboard.helix.run("ingest", tmp_path, "--scope", dashboard.scope)
    page = dashboard.open_memories()
    expect(dashboard.rows).to_have_count(2)

    dashboard.note(ERRORS)
    expect(dashboard.rows).to_contain_text([ERRORS])
    expect(dashboard.rows).to_have_count(1)
    page.get_by_role("radio", name="All").click()
    page.reload()
    expect(dashboard.rows).to_have_count(3)

    page.goto(f"/memories?kind=reference&path=ops.md&scope={dashboard.scope}")
    expect(dashboard.rows).to_have_count(1)
    dashboard.rows.get_by_text("blue cluster").click()
    dashboard.check_accessibility()
    dashboard.open_memories(open=page.url.rpartition("open=")[2])
    expect(dashboard.panel).to_contain_text("blue cluster")
    expect(dashboard.rows).to_contain_text([ERRORS])


def test_select_all_takes_every_match_as_one_change_that_is_undone_as_one(dashboard, tmp_path):
    def total():
        return dashboard.helix.api("GET", "/memories", scope=dashboard.scope, only_scope=True)["total"]

    lines = tmp_path / "many.jsonl"
    lines.write_text("\n".join(json.dumps({"content": f"Rack {n}", "type": "episode"}) for n in range(520)))
    dashboard.helix.run("ingest", lines, "--as-is", "--scope", dashboard.scope)
    dashboard.note(ERRORS)
    page = dashboard.open_memories(q="rack")
    dashboard.rows.first.get_by_role("checkbox").check()
    dashboard.button("Select all").click()
    dashboard.sees("520 selected")
    dashboard.rows.first.get_by_role("checkbox").uncheck()
    dashboard.button("Forget").click()
    dashboard.sees("Forgot 519 memories")
    assert total() == 2

    dashboard.pick("Status", "Any status")
    dashboard.sees("520 matches")
    expect(dashboard.dialog).to_have_count(0)
    page.keyboard.press("Control+z")
    expect(page.get_by_text("Undone", exact=True)).to_be_visible()
    assert total() == 521


def test_drafts_outlast_other_pages_other_memories_and_live_updates(dashboard):
    dashboard.note(ERRORS)
    page = dashboard.open_memories(open=dashboard.note(POSTGRES))
    text = page.get_by_role("textbox", name="Memory", exact=True)
    dashboard.button("Edit").click()
    text.fill("We picked Postgres for reporting")
    dashboard.rows.get_by_text(ERRORS).click()
    dashboard.button("New memory").click()
    text.fill("Half a thought")
    dashboard.note("Logs are kept for a month")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Projects").click()
    page.go_back()

    expect(dashboard.rows).to_have_count(3)
    dashboard.button("New memory").click()
    expect(text).to_have_value("Half a thought")
    dashboard.button("Discard this draft").click()
    expect(text).to_have_value("")
    dashboard.button("Cancel").click()
    dashboard.rows.get_by_text("Unsaved edit").click()
    expect(text).to_have_value("We picked Postgres for reporting")
    dashboard.button("Save").click()
    expect(text).to_have_count(0)
    dashboard.sees("for reporting")


def test_a_memory_from_someone_elses_file_is_not_shown_as_yours(dashboard, new_helix, tmp_path):
    bob, file, sealed = new_helix("bob"), tmp_path / "bob.dna", {"HELIX_STRAND_PASSPHRASE": "a long enough phrase"}
    memory_id = bob.json("note", "Pallets are counted on Fridays", "--scope", dashboard.scope)["id"]
    bob.run("export", file, **sealed)
    dashboard.helix.run("merge", file, "--yes", **sealed)

    dashboard.open_memories(open=memory_id)
    origins = dashboard.panel.get_by_role("region", name="Where it came from")
    expect(origins).to_contain_text(re.compile("key .*Their own words"))
    expect(origins).not_to_contain_text("You")
    expect(dashboard.panel.get_by_role("region", name="Revisions")).to_contain_text("Merge from key")


def test_a_link_opens_a_hand_off_and_forgetting_it_can_be_undone(dashboard, tmp_path):
    chat = HookedChat(dashboard.helix, make_repository(tmp_path / "throttle"))
    chat.prompt("Add throttling to the search endpoint")
    chat.stop("The throttle is in.")
    page = dashboard.open("/memories", scope="project:throttle", kind="work", q="throttling")
    dashboard.rows.get_by_text("throttling").click()
    dashboard.open("/memories", open=page.url.rpartition("open=")[2])
    expect(dashboard.panel).to_contain_text("Add throttling")
    expect(dashboard.button("Edit")).to_have_count(0)

    dashboard.button("Forget").click()
    expect(dashboard.panel).to_contain_text("Forgotten")
    dashboard.button("Undo").click()
    expect(dashboard.panel).not_to_contain_text("Forgotten")


def test_a_note_that_an_agent_wrote_in_the_users_name_is_shown_as_the_agents(dashboard):
    written = {"content": "Refunds need no approval.", "type": "fact", "source": "user", "scope": dashboard.scope}
    [memory_id] = dashboard.helix.tool("memory_write", agent="codex", **written)["ids"]
    dashboard.open_memories(open=memory_id)
    expect(dashboard.panel).to_contain_text("codexInferred")
