import pytest

from memory.diagnostics.consistency import history_mismatches
from memory.diagnostics.repair import Repaired, repair_history
from memory.history.verify import first_broken_version
from tests.support.replicas import exchange


@pytest.mark.parametrize("scopes", [[], ["project:shop"]])
@pytest.mark.parametrize("take", ["merge", "restore"])
def test_it_holds_no_forgotten_replaced_or_earlier_text(ann, bob, scopes, take):
    ann.forget(ann.note("GONE: the boss is wrong"))
    ann.edit(ann.note("GONE: the timeout is 30s"), content="The timeout is 90s")
    ann.note("CI runs on Buildkite", replaces=[ann.note("GONE: CI runs on Jenkins")])
    getattr(bob, take)(ann.export(bob, scopes=scopes, history=False))
    assert bob.active() == ["CI runs on Buildkite", "The timeout is 90s"]
    assert "GONE" not in bob.dump()
    assert (history_mismatches(), first_broken_version(), repair_history()) == (0, None, Repaired())


def test_a_later_one_updates_and_forgets_and_merging_back_changes_nothing(ann, bob):
    kept, dropped = ann.note("The timeout is 30s"), ann.note("We deploy on Fridays")
    bob.pull(ann, history=False)
    ann.edit(kept, content="The timeout is 90s")
    ann.forget(dropped)
    bob.pull(ann, history=False)
    assert bob.active() == ["The timeout is 90s"]
    before = ann.states()
    ann.pull(bob)
    assert ann.states() == before


def test_a_memory_that_two_sides_changed_arrives_as_they_see_it(ann, bob, cat):
    memory_id = ann.note("GONE: the timeout is 30s")
    bob.pull(ann)
    ann.edit(memory_id, pinned=True)
    bob.edit(memory_id, content="The timeout is 90s")
    exchange(ann, bob)
    cat.pull(ann, history=False)
    assert cat.states() == ann.states()
    assert "GONE" not in cat.use().dump()


def test_the_command_says_when_the_file_holds_history(helix, tmp_path):
    helix.run("note", "The timeout is 30s")
    key = helix.api("GET", "/keys")["own"]["key"]
    assert "forgotten" in helix.run("export", tmp_path / "all.dna", "--to", key).stderr
    assert "forgotten" not in helix.run("export", tmp_path / "now.dna", "--to", key, "--no-history").stderr
