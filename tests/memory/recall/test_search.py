import json
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.core.caller import owner
from memory.recall import by_token, notices
from memory.recall.search import search
from memory.scopes.resolve import view_for
from memory.services import curate
from memory.services.ingest import ingest

FACTS = [
    "We picked Postgres for billing because invoices need ACID transactions",
    "The frontend is built with Vite and React",
    "Error E1042 means that the card has expired",
    "Logs are shipped to Loki and kept for two weeks",
    "Pull requests need two approvals",
    "The mobile app is released every second Thursday",
]


@pytest.fixture
def facts(store):
    return [store.note(text) for text in FACTS]


def test_a_question_with_no_answer_gets_a_notice_and_few_results(store, facts):
    reply = store.tool("memory_search", query="who waters the office plants?", k=6)
    assert len(reply["memories"]) <= 3
    assert reply["notice"] in (notices.WEAK, notices.NOTHING)


def test_a_clear_answer_comes_without_a_notice_or_filler(store, facts):
    assert store.tool("memory_search", query="how long do we keep logs?").keys() == {"memories"}
    assert store.found("how long do we keep logs?") == [FACTS[3]]


def test_a_near_miss_of_an_error_code_is_marked_as_one(store, facts):
    assert notices.UNKNOWN_CODE in store.tool("memory_search", query="what does error E1043 mean?")["notice"]


def test_the_parts_of_a_score_add_up(store, facts):
    score = search(view=view_for(owner()), query="why Postgres?", k=1).hits[0].score
    assert score.meaning > 0.3
    assert score.coverage == pytest.approx(1)
    assert score.total == pytest.approx(score.meaning + score.keywords + score.subject + score.graph + score.standing)


def test_tokens_find_the_detail_that_one_vector_blurs_unless_there_are_too_many_notes(store, monkeypatch):
    waf = "Priyanka owns the WAF rules and wants to be told before any change to the rate limit, even in staging."
    other = (
        "Decision: the NAT gateways keep their Elastic IPs for ever."
        " Three outside suppliers allowlist those addresses and the slowest takes six weeks to update."
    )
    store.note(waf), store.note(other)
    assert store.found("who to tell about firewall changes")[0] == waf
    monkeypatch.setattr(by_token, "MAX_NOTES", 1)
    assert store.found("who to tell about firewall changes")[0] == other


def test_pinning_breaks_a_tie_but_does_not_beat_relevance(store, facts):
    older, _ = store.note("Alerts go to channel red"), store.note("Alerts go to channel blue")
    curate.edit(caller=owner(), ids=[older, facts[1]], changes=curate.Edit(pinned=True, importance=1))
    assert store.found("where do alerts go?")[:2] == ["Alerts go to channel red", "Alerts go to channel blue"]


def test_types_filter_the_results(store, facts):
    store.tool("memory_write", content="Postgres runs on port 5433", type="fact")
    assert store.found("Postgres", types=["decision"]) == [FACTS[0]]


def test_a_near_repeat_is_shown_once_but_a_differing_value_is_not_hidden(store):
    for text in ("The timeout is 30s", "Our timeout is 30s!", "The timeout is 90s", "The timeout is not 30s"):
        store.note(text)
    assert len(store.found("timeout")) == 3


def test_a_long_memory_is_found_by_the_meaning_of_its_end(store, facts):
    long = "The style guide covers naming, layout and comments in some detail. " * 60
    store.note(f"{long}Finally, dogs and cats are welcome at the office on Fridays.")
    assert store.found("can I bring my pet to work?", budget_tokens=5000)[0].endswith("on Fridays.")


def test_a_related_memory_comes_along(store, facts):
    assert FACTS[4] not in store.found("mobile app release schedule")
    store.tool("memory_relate", from_id=facts[5], to_id=facts[4], relation="depends_on")
    assert store.found("mobile app release schedule")[:2] == [FACTS[5], FACTS[4]]


def test_the_reply_to_a_matching_turn_is_found_without_sharing_its_words(store, facts):
    turns = ["Morning, all.", "Which hotel did you book for the conference?", "The Lindenhof, by the river.", "Nice."]
    for kind, scope in (("episode", "project:chat"), ("fact", "project:notes")):
        for turn in turns:
            store.tool("memory_write", content=turn, type=kind, source="standup", scope=scope)
    assert turns[2] in store.found("hotel booked for the conference", scope="project:chat")
    assert turns[2] not in store.found("hotel booked for the conference", scope="project:notes")


def test_as_of_gives_what_was_held_true_then(store, tmp_path):
    lines = tmp_path / "old.jsonl"
    lines.write_text(json.dumps({"content": "Billing runs on Postgres", "said_at": "2024-03-01T12:00:00Z"}))
    ingest(caller=owner(), path=lines)
    before = datetime.now(UTC).isoformat()
    store.note("Billing runs on MySQL", replaces=store.tool("memory_list")["memories"][0]["id"])
    store.drain()
    assert store.found("billing database", as_of="2024-02-29") == []
    assert store.found("billing database", as_of="2024-03-01") == ["Billing runs on Postgres"]
    assert store.found("billing database", as_of=before) == ["Billing runs on Postgres"]
    assert (
        store.found("billing database", as_of="2999-01-01")
        == store.found("billing database")
        == ["Billing runs on MySQL"]
    )


@pytest.mark.parametrize(("tool", "arguments"), [("memory_list", {}), ("memory_search", {"query": "shard", "k": 50})])
def test_many_results_cost_as_many_queries_as_two(store, tool, arguments):
    counts = []
    for numbers in (range(2), range(2, 30)):
        for number in numbers:
            store.note(f"Shard {number} lives on host {number * 7}")
        with CaptureQueriesContext(connection) as queries:
            assert len(store.tool(tool, **arguments)["memories"]) == numbers.stop
        counts.append(len(queries))
    assert counts[0] == counts[1]
