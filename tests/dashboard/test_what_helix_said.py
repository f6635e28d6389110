from uuid import uuid4

from playwright.sync_api import expect

from tests.support.conversations import HookedChat
from tests.support.store import make_repository

PORT = "The ledger service listens on port 48213 <b>only</b>"
QUESTION = "Which port does the ledger service listen on?"


def test_a_reply_is_shown_as_sent_and_not_useful_silences_it_until_taken_back(dashboard, tmp_path):
    folder = make_repository(tmp_path / f"ledger-{uuid4().hex[:6]}")
    scope, chats = f"project:{folder.name}", [HookedChat(dashboard.helix, folder) for _ in range(3)]
    uncaptured = HookedChat(dashboard.helix, folder, "codex", work=False)
    for chat in (*chats, uncaptured):
        chat.start()
    dashboard.note(PORT, scope="", folder=folder)
    dashboard.helix.wait()
    sent = chats[0].prompt(QUESTION)
    assert PORT in uncaptured.prompt(QUESTION)

    page = dashboard.open("/projects")
    dashboard.sees(folder.name)
    page.keyboard.type("ge")
    dashboard.pick("Scope", folder.name)
    dashboard.sees("6 replies")
    dashboard.pick("Occasion", "Prompt")
    dashboard.sees("2 replies")
    dashboard.sees("not kept, since capture is off")
    page.get_by_text(QUESTION).click()
    assert page.locator("pre").inner_text() == sent
    tokens = dashboard.helix.api("GET", "/replies", scope=scope, agent="claude-code")["replies"][0]["tokens"]
    dashboard.sees(f"claude-code · {folder.name} · 1 memory · {tokens} tokens")
    dashboard.button("Not useful").click()
    expect(dashboard.button("Take back")).to_be_visible()
    dashboard.check_accessibility()
    assert chats[1].prompt(QUESTION) == ""

    dashboard.button("Clear").click()
    dashboard.dialog.get_by_role("button", name="Clear").click()
    dashboard.sees("No reply matches")
    page.get_by_role("tab", name="Not useful").click()
    dashboard.sees(PORT)
    dashboard.button("Take back").click()
    dashboard.sees("Nothing is marked.")
    assert PORT in chats[2].prompt(QUESTION)
