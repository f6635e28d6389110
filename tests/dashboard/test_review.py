import subprocess

from playwright.sync_api import expect

from tests.memory.anchors.project import ABOUT_TAX, FILES, TAX, Project
from tests.support.store import make_repository


def conflict(dashboard, older, newer):
    """Two events, which Helix never replaces by itself, flagged by an agent."""
    ids = [
        dashboard.helix.tool("memory_write", content=text, type="episode", scope=dashboard.scope)["ids"][0]
        for text in (older, newer)
    ]
    dashboard.helix.tool("memory_relate", from_id=ids[1], to_id=ids[0], relation="contradicts")
    return ids


def test_conflicts_show_their_differing_words_and_are_settled_by_keyboard(dashboard):
    kept = conflict(dashboard, "The outage lasted an hour", "The outage lasted a day")
    older, newer = conflict(dashboard, "Staging moved to eu-west-1", "Staging moved to us-east-2")
    page = dashboard.open("/review")
    cards = page.get_by_role("article")
    expect(cards.first.locator("mark")).to_have_text(["eu-west-1", "us-east-2"])
    dashboard.check_accessibility()

    page.keyboard.press("2")
    expect(cards.first).to_contain_text("The outage")
    page.keyboard.press("b")
    dashboard.sees("Kept both")

    statuses = [dashboard.stored(each)["status"] for each in (older, newer, *kept)]
    assert statuses == ["superseded", "active", "active", "active"]
    expect(cards.filter(has_text="The outage")).to_have_count(0)


def test_a_memory_that_the_code_left_behind_gives_its_reason_and_is_confirmed(dashboard, tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"]
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True)

    (tmp_path / "billing").mkdir()
    (tmp_path / "billing" / "tax.py").write_text("RATE = 0.2\n")
    for command in (["init"], ["add", "."], ["commit", "-m", "Add tax"]):
        git(*command)
    memory_id = dashboard.note("Tax is computed in billing/tax.py", scope="", folder=tmp_path)
    page = dashboard.open("/memories", open=memory_id)
    expect(dashboard.panel.get_by_role("region", name="Checked against the code")).to_contain_text("billing/tax.py")

    git("rm", "billing/tax.py")
    git("commit", "-m", "Drop tax")
    dashboard.helix.api("POST", "/anchors/check")
    dashboard.sees("May be outdated")
    page.keyboard.press("g")
    page.keyboard.press("r")

    expect(page.get_by_role("article").get_by_role("heading")).to_contain_text("billing/tax.py")
    page.keyboard.press("y")
    dashboard.sees("Nothing to review")
    assert dashboard.stored(memory_id)["outdated"] is None

    dashboard.helix.wait()
    page.keyboard.press("Control+z")
    expect(page.get_by_role("article").get_by_role("heading")).to_contain_text("billing/tax.py")
    dashboard.button("Forget it").click()
    dashboard.sees("Nothing to review")


def test_a_change_to_the_code_shows_in_the_panel_and_is_confirmed_there(dashboard, tmp_path):
    project = Project(None, make_repository(tmp_path / "panel"))
    project.commit(FILES)
    memory_id = dashboard.note(ABOUT_TAX, scope="", folder=project.folder)
    commit = project.commit({"billing/tax.py": None, "money/vat.py": TAX.replace("19", "21")})
    dashboard.helix.run("wait")
    dashboard.open("/memories", open=memory_id, scope="project:panel")
    expect(dashboard.panel).to_contain_text(f"Since it was said, billing/tax.py changed in {commit}")
    dashboard.check_accessibility()

    dashboard.panel.get_by_role("button", name="Still true").click()
    expect(dashboard.panel).not_to_contain_text("Since it was said")
    expect(dashboard.panel).to_contain_text("billing/tax.py is now money/vat.py")


def test_one_click_answers_any_card_and_keep_both_answers_them_all(dashboard):
    pairs = [conflict(dashboard, f"The {job} ran early", f"The {job} ran late") for job in ("audit", "backup", "crawl")]
    page = dashboard.open("/review")
    cards = page.get_by_role("article")
    # Near its left edge, which is what a shift between press and release would take away.
    cards.filter(has_text="audit").get_by_role("button", name="Keep newer").click(position={"x": 3, "y": 9}, delay=80)
    dashboard.sees("Kept the newer one")
    assert dashboard.stored(pairs[0][0])["status"] == "superseded"

    dashboard.button("Keep both in all 2").click()
    dashboard.sees("Kept both in every conflict")
    expect(cards).to_have_count(0)

    dashboard.open_memories(open=pairs[0][0])
    dashboard.button("Restore").click()
    expect(dashboard.rows.filter(has_text="audit")).to_contain_text(["Conflict", "Conflict"])
    dashboard.sees("Review asks whether")
    page.keyboard.press("Control+z")
    expect(dashboard.rows.filter(has_text="audit")).to_have_count(1)


def test_what_the_judge_replaced_is_shown_and_brought_back_in_one_step(dashboard):
    old = dashboard.note("The request timeout is 30 seconds")
    dashboard.note("The request timeout is now 90 seconds")
    dashboard.helix.wait()
    page = dashboard.open("/review")
    pair = page.get_by_role("region", name="Replaced lately").get_by_role("listitem").filter(has_text="30 seconds")
    expect(pair).to_contain_text("now 90 seconds")
    dashboard.check_accessibility()

    pair.get_by_role("button", name="Bring it back").click()
    expect(pair).to_have_count(0)
    assert [dashboard.stored(old)[name] for name in ("status", "conflicts_with")] == ["active", []]
