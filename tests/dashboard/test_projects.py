from playwright.sync_api import expect


def test_projects_are_counted_renamed_and_merged(dashboard):
    moved = dashboard.note("The kiln is fired on Mondays", scope="project:kiln")
    dashboard.note("Glazes are mixed by weight", scope="project:pottery")
    page = dashboard.open("/projects")
    rows = page.get_by_role("listitem")
    expect(rows.filter(has_text="kiln")).to_contain_text("1 memory")
    dashboard.check_accessibility()

    dashboard.button("Rename kiln").click()
    page.get_by_label("Name", exact=True).fill("oven")
    page.keyboard.press("Enter")
    dashboard.button("Merge oven").click()
    dashboard.pick("Into", "pottery")
    dashboard.button("Merge").click()

    expect(rows.filter(has_text="pottery")).to_contain_text("2 memories")
    assert dashboard.stored(moved)["scope"] == "project:pottery"
    page.get_by_role("link", name="pottery").click()
    expect(dashboard.rows).to_have_count(2)


def test_an_empty_project_is_deleted_and_brought_back(dashboard):
    memory_id = dashboard.note("The loom is oiled weekly", scope="project:loom")
    page = dashboard.open("/projects")
    expect(dashboard.button("Delete loom")).to_be_disabled()
    dashboard.helix.tool("memory_forget", id=memory_id, scope="project:loom")

    dashboard.button("Delete loom").click()
    expect(page.get_by_role("link", name="loom")).to_have_count(0)
    dashboard.button("Undo").click()
    expect(page.get_by_role("link", name="loom")).to_be_visible()
