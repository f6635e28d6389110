from playwright.sync_api import expect

from tests.support.conversations import HookedChat
from tests.support.store import make_repository


def test_a_conversations_work_is_dropped_brought_back_and_kept(dashboard, tmp_path):
    folder = make_repository(tmp_path / "limiter")
    chat, other = HookedChat(dashboard.helix, folder), HookedChat(dashboard.helix, folder, "codex")
    chat.prompt("Add rate limiting to the checkout endpoint")
    chat.fails("npm test", "Error: Cannot find module 'lodash'")
    chat.works("npm install lodash")
    chat.works("npm test")
    chat.stop("The limiter is in.")
    other.prompt("Document the retry header of the checkout endpoint")
    other.stop("It is in the README.")

    page = dashboard.open("/work", scope="project:limiter")
    conversations = page.get_by_role("heading", level=3)
    expect(conversations).to_contain_text(["codex", "claude-code"])
    dashboard.check_accessibility()
    dashboard.pick("Agent", "claude-code")
    expect(conversations).to_have_count(1)
    hand_off, lesson = (page.get_by_role("listitem").filter(has_text=text) for text in ("rate limiting", "lodash"))

    def is_briefed():
        return "rate limiting" in dashboard.helix.tool("memory_context", folder=folder)["context"]

    hand_off.get_by_role("button", name="Drop").click()
    expect(hand_off).to_have_count(0)
    assert not is_briefed()
    dashboard.button("Undo").click()
    expect(hand_off).to_be_visible()
    assert is_briefed()
    lesson.get_by_role("button", name="Drop").click()
    dashboard.pick("Status", "Dropped")
    dashboard.button("Restore").click()
    dashboard.pick("Status", "In use")
    lesson.get_by_role("button", name="Keep").click()
    expect(lesson).to_have_count(0)
    assert len(dashboard.helix.tool("memory_list", folder=folder, type="procedure")["memories"]) == 1
    page.get_by_role("listitem").filter(has_text="Kept as").get_by_role("button", name="Undo").click()
    expect(lesson).to_be_visible()
    assert not dashboard.helix.tool("memory_list", folder=folder, type="procedure")["memories"]


def test_capture_is_shown_and_switched_for_one_project(dashboard, tmp_path):
    connection = {"agent": "cursor", "project": str(make_repository(tmp_path / "shop"))}
    dashboard.helix.api("POST", "/connections/connect", connection)
    page = dashboard.open("/work")
    page.get_by_role("link", name="Choose what to capture").click()
    switch = page.get_by_role("switch", name=f"Learn from work with Cursor in {connection['project']}")
    switch.click()
    expect(switch).to_be_checked()
    assert "--capture" in (tmp_path / "shop/.cursor/hooks.json").read_text()
    dashboard.helix.api("POST", "/connections/disconnect", connection)
