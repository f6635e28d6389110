from datetime import timedelta

import pytest

from helix_site.preferences import services as preferences
from mcp_bridge.tools.dispatch import call_tool
from memory import worker
from memory.core import runtime
from memory.core.caller import Caller, owner
from memory.core.errors import Unavailable
from memory.diagnostics import health
from memory.extraction import extractor
from memory.history import commits
from memory.history.commits import current_version
from memory.history.undo import undo
from memory.index import vectors
from memory.judge import Ruling, Verdict, rule_on
from memory.learning import consolidation
from memory.learning.consolidation import comparisons
from memory.modelhost import ModelHost, host
from memory.models import Job, Memory
from memory.services import curate, remember
from memory.services.scopes import merge_scopes
from tests.support.memories import cards, ingest_lines, review_queue, rewrite, said, state

JENKINS, BUILDKITE = "CI runs on Jenkins", "CI no longer runs on Jenkins; it runs on Buildkite"
SHORT, LONG = "Timeout is 30s", "Timeout is 90s"


def test_a_correction_retires_the_old_fact_in_one_version_that_can_be_undone(store):
    old, new = store.note(JENKINS), store.note(BUILDKITE)
    before = current_version()
    store.drain()
    assert store.found("where does CI run?") == [BUILDKITE]
    assert state(new).has_link("supersedes", old)
    assert state(old).valid_to == state(new).valid_from
    assert current_version() == before + 1

    undo(caller=owner(), version=before + 1)
    consolidation.enqueue([old, new])
    store.drain()
    assert set(store.listed()) == {JENKINS, BUILDKITE}


def test_a_retraction_stays_active(store):
    store.note("We use Sentry for error tracking")
    store.note("We no longer use Sentry for error tracking")
    store.drain()
    assert store.listed() == ["We no longer use Sentry for error tracking"]


@pytest.mark.parametrize("other", ["api uses Postgres", "worker does not use Redis"])
def test_a_fact_that_can_also_be_true_retires_nothing(store, other):
    store.note("api uses Redis")
    store.note(other)
    store.drain()
    assert set(store.listed()) == {"api uses Redis", other}


@pytest.mark.parametrize("worker_keeps_up", [True, False])
@pytest.mark.parametrize("values", [(30, 90, 30), (30, 90, 30, 90), (30, 90, 30, 60), (30, 60, 90, 30)])
def test_a_value_that_changes_back_ends_as_it_was_last_said(store, values, worker_keeps_up):
    for value in values:
        last = store.note(f"Timeout is {value}s")
        if worker_keeps_up:
            store.drain()
    store.drain()
    assert store.found("timeout") == [f"Timeout is {values[-1]}s"]
    assert list(cards(store)) == [last]


def test_the_time_said_decides_and_not_the_time_of_arrival(store):
    store.note("We use Python 3.13")
    stale = said("We use Python 3.9", ago=timedelta(days=365))
    store.drain()
    assert store.listed() == ["We use Python 3.13"]
    then = (state(stale).valid_from + timedelta(days=30)).isoformat()
    assert store.found("Python version", as_of=then) == ["We use Python 3.9"]


def test_an_agent_does_not_override_the_user(store):
    old = remember.remember(caller=owner(), text=SHORT).id
    new = store.note(LONG)
    store.drain()
    assert {key: card["conflicts_with"] for key, card in cards(store).items()} == {old: [new], new: [old]}
    assert "what the user said" in review_queue().conflicts[0].reason


def test_the_user_overrides_an_agent(store):
    store.note(SHORT)
    remember.remember(caller=owner(), text=LONG)
    store.drain()
    assert store.listed() == [LONG]


def test_a_pinned_memory_is_never_retired_by_a_guess(store):
    old = store.note(SHORT)
    curate.edit(caller=owner(), ids=[old], changes=curate.Edit(pinned=True))
    new = remember.remember(caller=owner(), text=LONG).id
    store.drain()
    assert cards(store)[old]["conflicts_with"] == [new]


def test_consolidation_stays_within_a_scope(store):
    store.note(SHORT, scope="global")
    store.note(SHORT, scope="project:a")
    store.note(LONG, scope="project:b")
    store.drain()
    assert Memory.objects.filter(status="active").count() == 3
    assert not review_queue().conflicts


def test_episodes_neither_correct_nor_are_corrected(store):
    for text, kind in ((SHORT, "episode"), (LONG, "fact"), ("Timeout is 60s", "episode")):
        store.tool("memory_write", content=text, type=kind)
    store.drain()
    assert len(store.listed()) == 3


def test_lines_of_one_file_do_not_retire_each_other(store, tmp_path):
    ingest_lines(tmp_path, [SHORT, LONG])
    store.drain()
    assert set(store.listed()) == {SHORT, LONG}
    assert "said together" in review_queue().conflicts[0].reason


@pytest.mark.parametrize(("as_is", "left"), [(False, {LONG}), (True, {SHORT, LONG})])
def test_an_import_is_consolidated_unless_taken_as_is(store, tmp_path, as_is, left):
    said(SHORT, ago=timedelta(days=1))
    ingest_lines(tmp_path, [LONG], as_is=as_is)
    store.drain()
    assert set(store.listed()) == left


def test_a_reworded_memory_is_weighed_again(store):
    edited, _ = store.note("Logs are kept in Loki"), store.note(SHORT)
    store.drain()
    curate.edit(caller=owner(), ids=[edited], changes=curate.Edit(content=LONG))
    store.drain()
    assert store.listed() == [LONG]


def test_a_restored_memory_is_not_retired_again(store):
    old, new = store.note(SHORT), store.note(LONG)
    store.drain()
    curate.restore(caller=owner(), ids=[old])
    consolidation.enqueue([old, new])
    store.drain()
    assert set(store.listed()) == {SHORT, LONG}


def test_two_devices_that_correct_one_fact_are_flagged_and_not_decided(store, monkeypatch):
    old = store.note(SHORT)
    here = store.note(LONG, replaces=[old])
    store.drain()
    monkeypatch.setattr(commits, "own_device", lambda: "other")
    there = store.note("Timeout is 60s")
    rewrite(there, links=state(here).links)
    consolidation.enqueue([there])
    store.drain()
    assert cards(store)[here]["conflicts_with"] == [there]
    assert "two devices" in review_queue().conflicts[0].reason


def test_corrections_are_found_by_keyword_when_there_is_no_embedder(store):
    preferences.change({"embedding_url": "http://embedder.invalid/v1"})  # With no model named, it is never called.
    store.note(JENKINS)
    store.note(BUILDKITE)
    store.drain()
    assert store.listed() == [BUILDKITE]
    assert health.report().pending == 0


def test_a_verdict_is_dropped_if_a_memory_changes_while_it_is_judged(store, monkeypatch):
    old, _ = store.note(SHORT), store.note(LONG)

    def pin_meanwhile(*arguments):
        curate.edit(caller=owner(), ids=[old], changes=curate.Edit(pinned=True))
        return rule_on(*arguments)

    monkeypatch.setattr(comparisons, "rule_on", pin_meanwhile)
    store.drain()
    assert set(store.listed()) == {SHORT, LONG}


def test_one_sentence_cannot_retire_many_memories(store, monkeypatch):
    for name in ("api", "worker", "mailer", "billing", "search"):
        store.note(f"The {name} service uses Redis")
    store.drain()
    monkeypatch.setattr(comparisons, "rule_on", lambda pairs: [Ruling(Verdict.SUPERSEDES, "misread")] * len(pairs))
    store.note("No service uses Redis")
    store.drain()
    assert len(store.listed()) == 6


def test_queued_consolidation_counts_as_pending_and_survives_a_restart(store):
    store.note(SHORT)
    store.note(LONG)
    store.reopen()
    assert health.report().pending == 2 + vectors.needs_building()
    store.drain()
    assert (store.listed(), Job.objects.count()) == ([LONG], 0)


def test_without_the_full_extra_the_judge_still_decides(store, monkeypatch):
    monkeypatch.setattr(host, "is_installed", lambda: False)
    store.note(SHORT)
    store.note(LONG)
    store.drain()
    assert (store.listed(), health.report().notices) == ([LONG], [])


def test_with_the_model_off_a_correction_is_flagged_and_replaces_still_retires(store):
    preferences.change({"judge_model": False})
    old, new = store.note(SHORT), store.note(LONG)
    store.drain()
    assert cards(store)[old]["conflicts_with"] == [new]
    store.note(LONG, replaces=[old])
    assert store.listed() == [LONG]


def test_a_model_that_cannot_load_retires_nothing_and_the_status_says_so(store, monkeypatch):
    def refuse(pairs, **_):
        raise Unavailable("Cannot load the model.")

    monkeypatch.setattr(runtime.get(ModelHost), "judge", refuse)
    old, new = store.note(SHORT), store.note(LONG)
    store.drain()
    assert (Job.objects.count(), cards(store)[old]["conflicts_with"]) == (0, [new])
    assert "Cannot load the model." in health.report().notices[0]


def test_waiting_notes_are_judged_in_one_batch_and_no_write_waits_for_it(store, monkeypatch):
    asked, judge = [], runtime.get(ModelHost).judge
    monkeypatch.setattr(
        runtime.get(ModelHost), "judge", lambda pairs, **how: asked.append(pairs) or judge(pairs, **how)
    )
    for number in range(10):
        for text in (SHORT, LONG):
            store.tool("memory_write", content=text, scope=f"project:p{number}")
    assert asked == []
    worker.step()
    # One batch as given, one backwards, and one for the second opinion.
    assert (len(list(filter(None, asked))), Job.objects.filter(kind=consolidation.JOB).count()) == (3, 0)
    assert list(Memory.objects.filter(status="active").values_list("content", flat=True)) == [LONG] * 10


def test_a_partial_correction_leaves_the_other_facts_standing(store):
    old = store.note("Exports are zipped, kept for 30 days and announced by email.")
    new = store.note("Exports are kept for 7 days now.")
    store.drain()
    assert cards(store)[old]["conflicts_with"] == [new]
    assert "only part" in review_queue().conflicts[0].reason


@pytest.mark.parametrize(
    ("text", "source", "is_users"),
    [(SHORT, "", False), (SHORT, "user", False), (f"User: {SHORT}", "", False), (SHORT, "", True)],
)
@pytest.mark.parametrize("padding", ["", "\n\nok thanks" * 300], ids=["inline", "queued"])
def test_a_slice_is_the_users_word_only_if_the_user_sent_it(store, text, source, is_users, padding):
    call_tool(owner() if is_users else Caller("tester"), "memory_write", {"content": text + padding, "source": source})
    store.drain()
    store.note(LONG)
    store.drain()
    assert set(store.listed()) == ({SHORT, LONG} if is_users else {LONG})


def test_an_agent_can_settle_a_similar_memory_even_if_the_worker_was_first(store):
    old = store.note(SHORT)
    assert [card["id"] for card in store.tool("memory_note", text=LONG)["similar"]] == [old]
    store.drain()
    store.note("The timeout is 90s", replaces=[old])
    store.drain()
    assert store.listed() == [LONG]


def test_merged_scopes_are_weighed_against_each_other(store):
    store.note(SHORT, scope="project:a")
    store.note(LONG, scope="project:b")
    store.drain()
    merge_scopes(caller=owner(), scope="project:a", into="project:b")
    store.drain()
    assert store.listed(scope="project:b") == [LONG]


def test_bare_settings_pass_the_gate_and_correct_each_other(store):
    for text in (SHORT, LONG, SHORT):
        assert store.tool("memory_write", content=text)["status"] == "stored"
    store.drain()
    assert store.listed() == [SHORT]


def test_a_correction_that_the_gate_only_just_dropped_is_flagged_and_retires_nothing(store, monkeypatch):
    monkeypatch.setattr(extractor, "durability", lambda texts, embedder: [-0.5] * len(texts))
    assert store.tool("memory_write", content=LONG)["status"] == "skipped"
    old = store.note(SHORT)
    [new] = store.tool("memory_write", content=LONG)["ids"]
    store.drain()
    assert cards(store)[old]["conflicts_with"] == [new]


def test_a_stream_of_queued_slices_does_not_hold_up_corrections(store):
    store.note(JENKINS)
    store.note(BUILDKITE)
    for number in range(5):
        decision = f"We decided to use port {8000 + number} for shard {number} because it is free."
        store.tool("memory_write", content="ok thanks\n" * 300 + decision, scope="project:shards")

    for _ in range(3):
        worker.step()

    assert store.listed() == [BUILDKITE]


def test_a_batch_that_the_judge_takes_in_parts_is_settled_whole(store, monkeypatch):
    monkeypatch.setattr(comparisons, "PAIRS_PER_FETCH", 2)
    for number in range(5):
        for text in (SHORT, LONG):
            store.tool("memory_write", content=text, scope=f"project:p{number}")
    worker.step()
    assert list(Memory.objects.filter(status="active").values_list("content", flat=True)) == [LONG] * 5


def test_undoing_a_note_brings_back_what_the_judge_retired_for_it(store):
    old = store.note(SHORT)
    version = remember.remember(caller=owner(), text=LONG).version
    store.drain()
    assert store.listed() == [LONG]
    undo(caller=owner(), version=version)
    store.drain()
    assert list(cards(store)) == [old]
