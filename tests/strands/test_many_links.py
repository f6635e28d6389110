"""A memory's links cost in proportion to their number, and travel whole."""

import pytest
from django.db import connection
from django.db.models import Sum
from django.db.models.functions import Length
from django.test.utils import CaptureQueriesContext

from memory.diagnostics.consistency import history_mismatches
from memory.history import link_changes
from memory.history.undo import undo
from memory.history.verify import first_broken_version
from memory.models import Edge, Revision
from memory.services import linking
from strands.dna import snapshot
from strands.opening import verify
from tests.support.replicas import OWNER, exchange


@pytest.fixture
def hub(ann):
    return ann.note("The gateway fronts every service"), ann.note("Billing is a service")


def relate(home, ends, numbers):
    home.use()
    for number in numbers:
        linking.relate(caller=OWNER, from_id=ends[0], to_id=ends[1], relation=f"route_{number}")


def relations(home, ends):
    return [link.relation for link in home.states()[ends[0]].links]


def history_bytes():
    return Revision.objects.aggregate(size=Sum(Length("payload")))["size"]


def test_each_further_link_costs_the_same(ann, bob, hub):
    sizes = []
    for start in range(0, 300, 100):
        relate(ann, hub, range(start, start + 100))
        sizes.append(history_bytes())
    assert sizes[2] - sizes[1] == pytest.approx(sizes[1] - sizes[0], rel=0.02)
    first_edge = Edge.objects.first().pk
    with CaptureQueriesContext(connection) as queries:
        relate(ann, hub, [300])
    assert Edge.objects.first().pk == first_edge
    assert max(len(query["sql"]) for query in queries) < 3000
    bob.restore(ann.export(bob))
    assert relations(bob, hub) == [f"route_{number}" for number in range(301)]
    assert (history_mismatches(), first_broken_version()) == (0, None)


def test_replacing_many_memories_at_once_costs_the_same_for_each(ann):
    costs = []
    for count in (60, 120):
        old = [ann.note(f"Worker {count}-{number} runs alone") for number in range(count)]
        before = history_bytes()
        ann.note(f"One pool runs all {count} workers", replaces=old)
        costs.append(history_bytes() - before)
    assert costs[1] < 2 * costs[0]


def test_links_added_and_removed_on_two_sides_merge_and_can_be_undone(ann, bob, hub):
    relate(ann, hub, range(40))
    bob.pull(ann)
    relate(bob, hub, [40, 41])
    linking.unrelate(caller=OWNER, from_id=hub[0], to_id=hub[1], relation="route_3")
    relate(ann, hub, [42, 43])
    undo(caller=OWNER, version=ann.version())
    exchange(ann, bob)
    relate(ann, hub, [44])
    bob.pull(ann)
    assert set(relations(bob, hub)) == {f"route_{number}" for number in {*range(45)} - {3, 43}}
    assert ann.states() == bob.states()


@pytest.mark.parametrize("options", [{"scopes": ["project:blog"]}, {"history": False}])
def test_an_export_that_withholds_earlier_revisions_has_every_link(ann, bob, hub, options):
    relate(ann, hub, range(40))
    ann.edit(hub[0], scope="project:blog", content="The gateway is new")
    ann.edit(hub[1], scope="project:blog")
    relate(ann, hub, range(40, 45))
    bob.pull(ann, **options)
    assert relations(bob, hub) == relations(ann, hub)
    assert "fronts" not in bob.dump()


def test_a_secret_in_an_early_link_is_left_behind_and_no_link_is(ann, bob, hub, monkeypatch):
    secret = "ghp_" + "a1b2c3d4e5f6" * 3
    relate(ann, hub, range(35))
    with monkeypatch.context() as patch:  # As a Helix that knew no such token would have stored it.
        patch.setattr(linking, "clean_label", lambda text, field: text)
        linking.relate(caller=OWNER, from_id=hub[0], to_id=hub[1], relation=secret)
    for numbers in (range(35, 40), [40]):
        relate(ann, hub, numbers)
        bob.pull(ann)
        assert len(relations(bob, hub)) == len(relations(ann, hub))
    assert secret not in bob.dump()
    assert (history_mismatches(), first_broken_version()) == (0, None)


def test_only_a_file_that_an_earlier_helix_would_misread_has_the_newer_schema(ann, hub):
    relate(ann, hub, range(link_changes.SPELLED_OUT))
    assert verify(ann.export(ann).path).manifest.schema_version == 1
    relate(ann, hub, [99])
    assert verify(ann.export(ann).path).manifest.schema_version == 2


def test_a_history_that_an_earlier_helix_let_grow_too_long_is_exported(ann, bob, hub, monkeypatch):
    monkeypatch.setattr(link_changes, "SPELLED_OUT", 1000)
    monkeypatch.setattr(snapshot, "MAX_HISTORY_BYTES", 100_000)
    ann.edit(hub[0], content="The gateway is new")
    relate(ann, hub, range(80))
    bob.restore(ann.export(bob))
    assert bob.states() == ann.states()
    assert "fronts" in bob.dump()
    assert first_broken_version() is None
