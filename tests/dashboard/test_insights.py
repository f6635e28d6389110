from playwright.sync_api import expect

from memory.models import Job
from memory.services import slices


def test_insights_count_what_really_happened(dashboard):
    helix = dashboard.helix
    dashboard.note("The sandbox is at https://ops:made4up9word@sandbox.test/admin")
    helix.tool("memory_write", content="ok thanks", scope=dashboard.scope)
    helix.tool("memory_search", query="sandbox", scope=dashboard.scope)
    helix.wait()

    page = dashboard.open("/insights")

    expect(page.get_by_role("definition").first).to_have_text(str(helix.api("GET", "/status")["memories"]))
    expect(page.get_by_role("region", name="Secrets redacted")).to_contain_text("Password")
    expect(page.get_by_role("region", name="What the gate dropped").get_by_role("listitem").first).to_be_visible()
    expect(page.get_by_role("region", name="Growth").locator(".recharts-bar-rectangle path").last).to_be_visible()
    expect(page.get_by_role("region", name="Recall latency").locator(".recharts-line-dot").first).to_be_visible()
    dashboard.check_accessibility()


def test_failed_jobs_are_counted_once_and_discarded_or_retried(store, new_helix, dashboard_of, monkeypatch):
    monkeypatch.setattr(slices, "extract", lambda *_, **__: 1 / 0)
    for number in range(10):
        store.tool("memory_write", content="We never deploy on Fridays.", scope=f"project:p{number}")
    store.drain()
    Job.objects.update(run_after="2999-01-01T00:00Z")
    store.close()
    helix = new_helix(store.home.path.name).start()
    assert "10 jobs failed" in helix.run("doctor", check=False).stdout
    dashboard = dashboard_of(helix)

    queue = dashboard.open("/insights").get_by_role("region", name="The queue")

    expect(queue).to_contain_text("failed 1 time: ZeroDivisionError")
    expect(queue).to_contain_text("10 jobs failed. Nothing else is waiting.")
    expect(queue).to_contain_text("We never deploy on Fridays.")
    dashboard.check_accessibility()
    dashboard.button("Discard").first.click()
    dashboard.button("Discard the job").click()
    expect(queue).to_contain_text("9 jobs failed.")
    dashboard.button("Retry now").click()
    expect(queue).to_contain_text("Nothing has failed")
    assert helix.api("GET", "/status")["memories"] == 9
