from playwright.sync_api import expect


def test_an_empty_store_shows_the_first_steps_until_an_agent_writes(dashboard_of, helix):
    dashboard = dashboard_of(helix)
    dashboard.open("/")
    dashboard.sees("One memory for all your agents")
    expect(dashboard.button("New memory")).to_be_visible()
    dashboard.check_accessibility()

    dashboard.note("All API errors use RFC-7807 problem+json")

    expect(dashboard.rows).to_contain_text(["RFC-7807"])


def test_a_file_is_previewed_then_learned_then_asked_about(dashboard, tmp_path):
    notes = tmp_path / "AGENTS.md"
    notes.write_text("# Rules\n\n- Always run the quokka linter before you commit.\n")
    page = dashboard.open("/start")

    page.get_by_label("Path of a folder or file").fill(str(notes))
    dashboard.button("Preview").click()
    expect(page.get_by_role("list", name="Preview")).to_contain_text("quokka linter")
    assert "quokka" not in str(dashboard.helix.api("GET", "/memories", scope="*"))

    dashboard.button("Learn 1 memory").click()
    dashboard.sees("Learned 1 memory.")
    page.get_by_role("textbox", name="Question").fill("which linter before committing?")
    expect(page.get_by_role("link", name="quokka linter")).to_be_visible()
