from playwright.sync_api import expect

from tests.support.documents import Project
from tests.support.store import make_repository


def test_a_repository_is_followed_and_a_file_stopped_until_that_is_undone(dashboard, tmp_path):
    project = Project(None, make_repository(tmp_path / "handbook"))
    project.commit({"AGENTS.md": ["Squash before merging", "Sign every tag"], "docs/tax.md": ["VAT rounds per line"]})

    def served():
        dashboard.helix.tool("memory_search", query="anything", folder=project.folder)
        dashboard.helix.wait()
        cards = dashboard.helix.tool("memory_list", folder=project.folder)["memories"]
        return sorted(card["content"] for card in cards if card["scope"] == "project:handbook")

    page = dashboard.open("/documents")
    dashboard.button("Follow a file").click()
    page.get_by_label("Full path").fill(str(project.folder / "nothing.md"))
    dashboard.button("Follow").click()
    dashboard.sees("There is no file or folder at")
    page.get_by_label("Full path").fill(str(project.folder))
    dashboard.button("Follow").click()
    folder = page.get_by_role("region", name="handbook")
    rules = folder.get_by_role("listitem").filter(has_text="AGENTS.md")
    rules.get_by_text("Rules · 2 passages").click()
    passages = rules.get_by_role("list", name="Passages").get_by_role("listitem")
    expect(passages).to_have_text(["Squash before merging", "Sign every tag"])
    folder.get_by_text("an ordinary document").click()
    dashboard.check_accessibility()
    dashboard.button("Follow docs/tax.md").click()
    expect(folder.get_by_role("heading", name="Skipped")).to_have_count(0)

    dashboard.button("Stop following").click()
    expect(rules).to_contain_text("Not followed")
    project.commit({"AGENTS.md": ["Sign every tag", "Rebase before merging"], "docs/tax.md": ["VAT rounds per order"]})
    assert served() == ["VAT rounds per order"]
    page.keyboard.press("Control+z")
    expect(passages).to_have_text(["Sign every tag", "Rebase before merging"])
    assert served() == ["Rebase before merging", "Sign every tag", "VAT rounds per order"]

    project.write({"docs/tax.md": None})
    page.reload()
    expect(folder.get_by_role("listitem").filter(has_text="docs/tax.md")).to_contain_text("Missing")
