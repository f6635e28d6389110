import json
import time
from datetime import UTC, date, datetime, timedelta

import pytest

from memory.core.caller import owner
from memory.models import Memory
from memory.recall.endings import ended_on
from memory.recall.periods import period_in
from memory.services.ingest import ingest

FRIDAY = date(2026, 12, 25)
FREEZE = "Merges are frozen until 10 June 2025."


@pytest.fixture
def say(store, tmp_path):
    def said(days_by_text):
        lines = [json.dumps({"content": text, "said_at": f"{day}T12:00:00Z"}) for text, day in days_by_text.items()]
        (tmp_path / "said.jsonl").write_text("\n".join(lines))
        ingest(caller=owner(), path=tmp_path / "said.jsonl")
        store.drain()

    return said


@pytest.fixture
def upgrades(say):
    say(
        {
            "We upgraded Django.": "2025-02-10",
            "We upgraded React.": "2025-05-12",
            "We upgraded Redis.": "2025-09-03",
            FREEZE: "2025-05-20",
        }
    )


@pytest.mark.parametrize(
    ("query", "first", "last"),
    [
        ("What did we change in May?", "2026-05-01", "2026-05-31"),
        ("upgrades in September 2025", "2025-09-01", "2025-09-30"),
        ("decisions from 2024", "2024-01-01", "2024-12-31"),
        ("what broke last week", "2026-12-14", "2026-12-20"),
        ("what broke in the past 3 days", "2026-12-22", "2026-12-25"),
        ("what broke two months ago", "2026-10-01", "2026-10-31"),
        ("what broke last Friday", "2026-12-18", "2026-12-18"),
        ("what broke on Monday", "2026-12-21", "2026-12-21"),
        ("what broke last December", "2025-12-01", "2025-12-31"),
        ("what broke yesterday?", "2026-12-24", "2026-12-24"),
        ("notes on 2026-03-09", "2026-03-09", "2026-03-09"),
        ("the database before the migration of 3 June", "1970-01-01", "2026-06-02"),
        ("changes since Nov 5th", "2026-11-05", "2026-12-25"),
        ("changes after October", "2026-11-01", "2026-12-25"),
        ("changes between November and February", "2025-11-01", "2026-02-28"),
        ("upgrades in May of 2025?", "2025-05-01", "2025-05-31"),
        ("In May which library got upgraded?", "2026-05-01", "2026-05-31"),
        ("upgrades after May and before August", "2026-06-01", "2026-07-31"),
        ("upgrades after November and before February", "2025-12-01", "2026-01-31"),
        ("upgrades since last week before Monday", "2026-12-14", "2026-12-20"),
        ("upgrades in May or June 2024", "2024-05-01", "2024-06-30"),
        ("upgrades in the last week", "2026-12-18", "2026-12-25"),
        ("upgrades over the last year", "2025-12-25", "2026-12-25"),
        ("upgrades in the last couple of weeks", "2026-12-11", "2026-12-25"),
        ("upgrades a few days ago", "2026-12-21", "2026-12-21"),
        ("upgrades seven months ago", "2026-05-01", "2026-05-31"),
        ("upgrades in early September", "2026-09-01", "2026-09-12"),
        ("upgrades in late February", "2026-02-19", "2026-02-28"),
        ("upgrades in Q2", "2026-04-01", "2026-06-30"),
        ("upgrades in Q1 2025", "2025-01-01", "2025-03-31"),
        ("upgrades last quarter", "2026-07-01", "2026-09-30"),
    ],
)
def test_a_period_is_read_from_a_question(query, first, last):
    [days] = period_in(query, FRIDAY).spans
    assert (str(days.first), str(days.last)) == (first, last)


@pytest.mark.parametrize(
    "query",
    [
        "may I push to main?",
        "what is in marketing/README.md",
        "what changed in 2024.1.3",
        "the schema in v2026-07-28",
        "what happened on 31 February",
        "what is planned in March 2031",
        "is it frozen until 10 June?",
        "what listens on 2049",
        "what ships next week",
        "what broke in the last week of the sprint",
        "what ships in the next two weeks",
        "why signing in may fail",
        "why does it time out in 2000 ms",
    ],
)
def test_other_words_and_numbers_are_no_period(query):
    assert period_in(query, FRIDAY) is None


def test_a_month_puts_its_notes_first_with_their_day(store, upgrades):
    first = store.tool("memory_search", query="what did we upgrade in September 2025?")["memories"][0]
    assert (first["content"], first["said"]) == ("We upgraded Redis.", "2025-09-03")


def test_two_periods_leave_out_what_lies_between_them(store, upgrades):
    period = period_in("upgrades in February or July", FRIDAY)
    assert str(period) == "from 2026-02-01 to 2026-02-28 or from 2026-07-01 to 2026-07-31"
    found = store.found("what did we upgrade in February or September 2025?")
    assert set(found[:2]) == {"We upgraded Django.", "We upgraded Redis."}
    reply = store.tool("memory_search", query="what did we upgrade in April or July 2025?")
    assert "No note was said from 2025-04-01 to 2025-04-30 or from 2025-07-01 to 2025-07-31" in reply["notice"]


def test_a_question_with_no_subject_gets_the_notes_of_its_period(store, upgrades):
    store.note("We changed the logo")
    assert set(store.found("What did we change in May 2025?")[:2]) == {"We upgraded React.", FREEZE}


def test_a_period_with_no_notes_is_named(store, upgrades):
    reply = store.tool("memory_search", query="what did we upgrade in July 2025?")
    assert "No note was said from 2025-07-01 to 2025-07-31" in reply["notice"]


def test_a_note_that_speaks_of_the_period_counts_as_of_it(store, upgrades):
    store.note("In May 2025 an outage took billing down for an hour")
    assert "outage" in store.found("which outage did we have in May 2025?")[0]


def test_before_an_event_finds_what_held_then_and_marks_it(store, say):
    say({"Billing runs on MySQL": "2025-01-10"})
    store.note("Billing runs on Postgres", replaces=store.tool("memory_list")["memories"][0]["id"])
    then, now = store.tool("memory_search", query="what did billing run on before the migration of 3 June 2025?")[
        "memories"
    ]
    assert (then["content"], "ended" in then) == ("Billing runs on MySQL", True)
    assert (now["content"], now.keys() & {"said", "ended"}) == ("Billing runs on Postgres", set())


def test_a_freeze_that_is_over_is_marked_wherever_it_is_shown(store):
    store.note(FREEZE)
    store.note(f"Releases are paused until {datetime.now(UTC).date() + timedelta(30)}.")
    assert store.tool("memory_search", query="can I merge?")["memories"][0]["ended"] == "2025-06-10"
    briefing = store.tool("memory_context")
    assert f"{FREEZE} (ended 2025-06-10)" in briefing
    assert briefing.count("ended") == 1


@pytest.mark.parametrize(
    ("text", "ended"),
    [
        ("Merges are frozen until 10 June.", "2026-06-10"),
        ("Merges are frozen until Wednesday 10 June.", "2026-06-10"),
        ("Use the mirror through the end of May", "2026-05-31"),
        ("No deploys until Friday", "2026-05-22"),
        ("The trial expires on 2026-07-01", "2026-07-01"),
        ("Code freeze from 1 June to 12 June 2026: no merges to main.", "2026-06-12"),
        ("Do not deploy this week.", "2026-05-24"),
        ("Priya is on leave for the next two weeks, so send reviews to Tom.", "2026-06-03"),
        ("Tom is on call for the rest of the month", "2026-05-31"),
        ("The flag stays on until next Friday.", "2026-05-29"),
        ("Hiring is paused until mid-July.", "2026-07-20"),
        ("Hiring is paused until the end of Q3", "2026-09-30"),
        ("Hiring is paused until the end of the quarter", "2026-06-30"),
        ("The gateway is frozen until 10 June 2026, so always use the mock.", "2026-06-10"),
        ("The certificate was renewed and is valid until 1 August 2026.", "2026-08-01"),
        ("Logs until March 2026 are in the bucket old-logs.", None),
        ("The warehouse lacks orders from March 2020 to May 2021", None),
        ("Python 3.9 stays until 2026-10-31, after which we require 3.11.", None),
        ("The batch runs from Monday evening through Friday.", None),
        ("The scheduler precomputes slots for the next 7 days.", None),
        ("Unused credit expires at the end of the month.", None),
        ("Each sprint starts on Monday but ends on Friday.", None),
        ("We postponed the freeze from 1 June to 12 June.", None),
        ("A deploy freeze until 10 June 2026 is in place.", "2026-06-10"),
        ("We switched to pnpm this week.", None),
        ("The report pages through month totals", None),
        ("Merges are frozen until 10 March.", None),
        ("Merges are frozen until 25 December 2026.", None),
        ("Until 3 June 2026 we used MySQL.", None),
        ("Support answers Monday through Friday", None),
        ("The office is shut every year until 2 June", None),
        ("Retry until it works", None),
        ("Scrolling through 2000 rows is slow", None),
        ("Passing it through may fail", None),
    ],
)
def test_a_stated_end_is_read_from_the_day_that_it_was_said(text, ended):
    memory = Memory(content=text, type="fact", path="", valid_from=datetime(2026, 5, 20, tzinfo=UTC))
    assert ended_on(memory, FRIDAY) == (ended and date.fromisoformat(ended))


def test_a_plan_does_not_replace_what_holds_today(store):
    store.note("Billing runs on Postgres 15")
    store.note("Next March we will move billing to Postgres 17")
    store.drain()
    assert "Billing runs on Postgres 15" in store.found("which Postgres does billing run on?")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed")
@pytest.mark.parametrize("zone", ["PST8", "AEST-10"])
def test_a_date_with_no_time_is_found_on_that_day_in_any_zone(store, tmp_path, monkeypatch, request, zone):
    request.addfinalizer(lambda: (monkeypatch.undo(), time.tzset()))
    monkeypatch.setenv("TZ", zone)
    time.tzset()
    said = {"We upgraded Django.": "2025-03-13", "We upgraded React.": "2025-03-14", "We upgraded Redis.": "2025-03-15"}
    lines = [json.dumps({"content": text, "said_at": day}) for text, day in said.items()]
    (tmp_path / "said.jsonl").write_text("\n".join(lines))
    ingest(caller=owner(), path=tmp_path / "said.jsonl")
    store.drain()
    assert {store.found(f"what did we upgrade on {day}")[0]: day for day in said.values()} == said
