"""A daemon and a browser in a zone where it is now another day than in UTC, and over an hour from midnight."""

import json
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.support.daemon import Helix

NOW = datetime.now(UTC)
ZONE = ZoneInfo("Etc/GMT+12" if NOW.hour < 11 else "Pacific/Kiritimati")
TODAY = NOW.astimezone(ZONE).date()
MONDAY = TODAY - timedelta(TODAY.weekday() + 14)  # Long enough ago that its whole week has passed.
EARLY, LATE = time(0, 30), time(23, 30)
SAID = {
    "The deploy broke the Django admin.": (MONDAY - timedelta(1), LATE),
    "The deploy broke the Redis cache.": (MONDAY, EARLY),
    "The deploy broke the React build.": (MONDAY, LATE),
    "The deploy broke the Kafka topic.": (MONDAY + timedelta(1), EARLY),
}


@pytest.fixture(scope="module")
def helix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("far")
    running = Helix(folder / "helix", TZ=ZONE.key).start()
    said = [{"content": text, "said_at": datetime.combine(*at, ZONE).isoformat()} for text, at in SAID.items()]
    (folder / "said.jsonl").write_text("\n".join(json.dumps({**each, "type": "episode"}) for each in said))
    running.run("ingest", folder / "said.jsonl", "--scope", "global")
    running.wait()
    yield running
    running.stop()


def test_replies_give_and_take_the_users_days(helix):
    cards = helix.tool("memory_list")["memories"]
    assert {card["content"]: (card["said"], card["updated"]) for card in cards} == {
        text: (str(day), str(TODAY)) for text, (day, _) in SAID.items()
    }
    found = helix.tool("memory_search", query=f"what did the deploy break on {MONDAY}", k=2)["memories"]
    assert [card["said"] for card in found] == [str(MONDAY)] * 2


def test_yesterday_and_last_week_count_from_the_users_day(helix):
    def notice(period, **arguments):
        return helix.tool("memory_search", query=f"what did the deploy break {period}", **arguments)["notice"]

    assert str(TODAY - timedelta(1)) in notice("yesterday")
    # In one of the two zones, each of these moments is in another week in UTC.
    for weekday, clock in ((0, EARLY), (6, LATE)):
        as_of = datetime.combine(MONDAY + timedelta(21 + weekday), clock, ZONE).isoformat()
        assert f"from {TODAY - timedelta(TODAY.weekday())} to" in notice("last week", as_of=as_of)


def test_the_playgrounds_date_ends_at_the_users_midnight(helix, dashboard_of):
    page = dashboard_of(helix, timezone_id=ZONE.key).open("/playground", q="the deploy broke", date=MONDAY)
    expect(page.locator("pre")).to_contain_text("React")
    expect(page.locator("pre")).not_to_contain_text("Kafka")


def test_daily_counts_start_at_the_users_midnight(helix):
    helix.tool("memory_search", query="deploy")
    helix.tool("memory_write", content="ok, thanks")
    assert helix.api("GET", "/activity/latency")[-1]["day"] == str(TODAY)
    today = helix.api("GET", "/insights")["days"][-1]
    assert (today["day"], today["dropped"], today["added"]) == (str(TODAY), 1, len(SAID))
