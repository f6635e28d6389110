import json
from datetime import timedelta

import pytest

from memory.core.caller import owner
from memory.history.commits import current_version
from memory.history.undo import undo
from memory.learning import consolidation, drafts
from memory.models import Freshness
from memory.services import curate
from tests.support.memories import cards, ingest_lines, rewrite, said, state

FIRST, SECOND = "The API listens on port 8080", "The API is listening on port 8080"


@pytest.fixture(params=["rising", "falling"])
def either_id_order(request, monkeypatch):
    ids = sorted((f"{number:012}" for number in range(9)), reverse=request.param == "falling")
    monkeypatch.setattr(drafts, "new_id", iter(ids).__next__)


def test_a_repeat_becomes_a_second_source_of_one_memory(store, either_id_order):
    first, second = store.note(FIRST, agent="cursor"), store.note(SECOND, agent="codex")
    alone = state(first).confidence
    store.drain()
    assert list(cards(store)) == [min(first, second)]
    assert state(first) == state(second)
    assert [origin.source for origin in state(first).origins] == ["cursor", "codex"]
    assert state(first).confidence > alone
    assert store.found("which port does the API use?") == [FIRST]
    assert store.note(FIRST) == store.note(SECOND) == min(first, second)


def test_one_witness_saying_it_in_other_words_adds_no_confidence(store):
    first, _ = store.note(FIRST), store.note(SECOND)
    alone = state(first).confidence
    store.drain()
    assert (len(state(first).origins), state(first).confidence) == (2, alone)


def test_a_fold_keeps_pins_links_and_the_better_type(store, either_id_order):
    [first] = store.tool("memory_write", content=FIRST, type="convention")["ids"]
    [second] = store.tool("memory_write", content=SECOND, type="fact")["ids"]
    before, after = store.note("Logs are kept in Loki"), store.note("Icons are drawn in Figma")
    curate.edit(caller=owner(), ids=[second], changes=curate.Edit(pinned=True))
    for one in (first, second):
        store.tool("memory_relate", from_id=before, to_id=one, relation="depends_on")
    store.tool("memory_relate", from_id=first, to_id=after, relation="related_to")
    store.tool("memory_relate", from_id=second, to_id=after, relation="about")
    store.drain()
    kept = state(first)
    assert (kept.pinned, kept.type, kept.content) == (True, "convention", SECOND)
    assert {link.relation for link in kept.links if link.target == after} == {"related_to", "about"}
    assert [link.target for link in state(before).links] == [kept.id]


def test_three_wordings_end_as_one(store, either_id_order):
    ids = [store.note(text) for text in (FIRST, SECOND, "Our API listens on port 8080")]
    store.drain()
    assert list(cards(store)) == [min(ids)]


def test_an_undone_fold_stays_undone(store, either_id_order):
    ids = [store.note(FIRST), store.note(SECOND)]
    store.drain()
    undo(caller=owner(), version=current_version())
    consolidation.enqueue(ids)
    store.drain()
    assert set(store.listed()) == {FIRST, SECOND}


def test_importing_folded_lines_again_adds_nothing(store, tmp_path, either_id_order):
    ingest_lines(tmp_path, [FIRST, SECOND])
    store.drain()
    assert ingest_lines(tmp_path, [FIRST, SECOND]).added == 0
    assert len(store.listed()) == 1


def test_episodes_from_two_devices_fold_only_on_identical_text(store):
    ids = [said(text, ago=timedelta(hours=1), type=drafts.MemoryType.EPISODE) for text in (FIRST, SECOND, "Other")]
    rewrite(ids[2], content=FIRST)
    consolidation.enqueue(ids)
    store.drain()
    assert sorted(store.listed()) == sorted([FIRST, SECOND])


@pytest.mark.parametrize(
    "write",
    [
        lambda store, text: store.tool("memory_write", content=text, agent="echo"),
        lambda store, text: store.tool("memory_write", content=text, type="fact", agent="echo"),
        lambda store, text: store.note(text, agent="echo"),
    ],
    ids=["slice", "typed", "note"],
)
def test_recalled_text_handed_back_changes_nothing(store, write):
    store.note("We use pnpm as our package manager")
    store.note(FIRST)
    store.drain()
    version = current_version()
    for _ in range(3):
        briefing = store.tool("memory_context", agent="echo")
        reply = store.tool("memory_search", query="package manager", agent="echo")
        line = next(line for line in briefing.splitlines() if "pnpm" in line)
        for text in (briefing, json.dumps(reply), line, reply["memories"][0]["content"]):
            write(store, text)
        store.drain()
    assert current_version() == version


def test_a_briefing_written_back_twenty_times_makes_nothing_surer_or_fresher(store):
    memory_id = store.note("We use pnpm as our package manager")
    store.drain()
    before = state(memory_id), current_version()

    for number in range(20):
        briefing = store.tool("memory_context", agent="echo")
        store.tool("memory_write", content=briefing, agent=f"echo-{number % 3}")
        store.drain()

    assert "pnpm" in briefing
    assert (state(memory_id), current_version()) == before
    assert not Freshness.objects.filter(retold_at__isnull=False).exists()


def test_a_note_that_only_looks_like_a_reply_is_stored(store):
    text = '{"ids": ["a1", "b2"]}'
    store.note(text)
    assert store.listed() == [text]


def test_with_the_model_a_paraphrase_is_one_memory_with_two_sources(shared_helix):
    scope = "project:paraphrase"
    for agent, text in (("cursor", "We use pnpm"), ("codex", "pnpm is our package manager")):
        shared_helix.tool("memory_write", content=text, scope=scope, agent=agent)
    shared_helix.run("wait")
    [memory] = shared_helix.api("GET", "/memories", scope=scope, only_scope=True)["memories"]
    origins = shared_helix.api("GET", f"/memories/{memory['id']}")["provenance"]
    assert [origin["source"] for origin in origins] == ["cursor", "codex"]
