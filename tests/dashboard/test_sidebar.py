from playwright.sync_api import expect


def test_the_count_beside_memories_is_of_the_notes_that_the_page_opens_on(dashboard, tmp_path):
    (tmp_path / "ops.md").write_text("- Deploys go out through the blue cluster first.\n")
    dashboard.helix.run("ingest", tmp_path, "--scope", dashboard.scope)
    dashboard.note("All API errors use RFC-7807 problem+json")
    dashboard.helix.wait()
    notes = dashboard.helix.api("GET", "/memories", scope="*", kind="note")["total"]
    assert notes < dashboard.helix.api("GET", "/status")["memories"]

    page = dashboard.open("/memories")
    expect(page.get_by_role("navigation").get_by_role("link", name="Memories")).to_have_text(f"Memories{notes:,}")


def test_work_that_ends_without_an_event_stops_being_shown(dashboard):
    page, status = dashboard.page, {**dashboard.helix.api("GET", "/status"), "pending": 1}
    page.route_web_socket("**/ws", lambda socket: None)
    page.route("**/api/v1/status", lambda route: route.fulfill(json=status))
    dashboard.open_memories()
    sidebar = page.get_by_role("navigation")
    expect(sidebar).to_contain_text("Working on 1")

    status["pending"] = 0
    expect(sidebar).to_contain_text("Live")
