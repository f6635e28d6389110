"""Three replicas and seeded random edits."""

import random
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.core.errors import HelixError
from memory.core.vocabulary import MemoryType, Status
from memory.history.hashing import RevisionRecord
from memory.history.lineage import Lineage
from memory.history.state import Link, MemoryState, Origin
from memory.history.undo import rollback
from memory.history.verify import first_broken_version
from memory.models import Memory
from memory.services import curate, linking
from tests.support.replicas import OWNER

NOW = datetime(2026, 1, 1, tzinfo=UTC)


def act(replica, chance, label):
    replica.use()
    ids = list(Memory.objects.order_by("row").values_list("id", flat=True))
    one, other = chance.choice(ids), chance.choice(ids)
    actions = [
        lambda: replica.note(f"Fact {label}"),
        lambda: replica.note(f"Correction {label}", scope="", replaces=[one]),
        lambda: replica.edit(one, content=f"Wording {label}"),
        lambda: replica.edit(one, content=f"Rewording {label}"),
        lambda: replica.edit(one, pinned=chance.random() < 0.5, importance=chance.random()),
        lambda: replica.edit(one, scope=chance.choice(["project:shop", "project:blog", "global"])),
        lambda: replica.forget(one),
        lambda: curate.restore(caller=OWNER, ids=[one]),
        lambda: linking.relate(caller=OWNER, from_id=one, to_id=other, relation="depends_on"),
        lambda: len(ids) > 3 and replica.purge(one),
        lambda: rollback(caller=OWNER, version=chance.randint(1, replica.version())),
    ]
    with suppress(HelixError):
        chance.choice(actions)()


@pytest.fixture
def trio(ann, bob, cat):
    for number in range(4):
        ann.note(f"Common fact {number}")
    bob.pull(ann)
    cat.pull(ann)
    return ann, bob, cat


@pytest.mark.parametrize("seed", range(3))
def test_replicas_that_edit_and_merge_at_random_end_alike(trio, seed):
    chance = random.Random(seed)
    for step in range(45):
        one, other = chance.sample(trio, 2)
        one.pull(other) if chance.random() < 0.2 else act(one, chance, step)
    for _ in range(4):
        if not any([one.pull(other).version for one, other in permutations(trio, 2)]):  # noqa: C419 - All must run.
            break
    else:
        pytest.fail("merging kept making new versions")
    assert trio[0].states() == trio[1].states() == trio[2].states()
    assert [each.use() and first_broken_version() for each in trio] == [None] * 3


@pytest.mark.parametrize("seed", range(2))
def test_three_files_give_the_same_memories_in_every_order_and_nothing_the_second_time(trio, replica, seed):
    chance = random.Random(seed)
    for step in range(24):
        act(trio[step % 3], chance, step)
    written = {memory_id for each in trio for memory_id in each.states()}
    readers = [replica(f"reader-{number}") for number in range(6)]
    results = []
    for reader, sources in zip(readers, permutations([each.export(*readers) for each in trio]), strict=True):
        for source in sources:
            reader.merge(source)
        assert [reader.merge(source).version for source in sources] == [None] * 3
        # A flag raised midway is a revision of the reader's own, and reaches the others only by a further merge.
        results.append({key: unflagged(state) for key, state in reader.states().items() if key in written})
    assert all(result == results[0] for result in results)


def unflagged(state):
    return replace(state, links=tuple(link for link in state.links if link.agent != "merge"))


EDITS = st.one_of(
    st.builds(dict, content=st.sampled_from("abc")),
    st.builds(dict, status=st.sampled_from(Status)),
    st.builds(dict, pinned=st.booleans()),
    st.builds(dict, attributes=st.dictionaries(st.sampled_from("xy"), st.integers(0, 2))),
    st.builds(dict, links=st.sets(st.sampled_from("pq")).map(lambda ends: tuple(Link("r", e, "", NOW) for e in ends))),
)


@given(st.lists(st.tuples(st.integers(0, 2), st.one_of(EDITS, st.integers(0, 2))), max_size=30), st.randoms())
def test_the_state_depends_only_on_the_set_of_revisions(steps, chance):
    def sealed(state, parents, device):
        return RevisionRecord.seal(
            kind="memory", subject="m", parents=parents, device=str(device), at=NOW, payload=state.to_payload()
        )

    first = MemoryState("m", "a", MemoryType.FACT, "global", (Origin("s", "a", NOW, "e", True),), NOW, NOW, 0.5, 0.5)
    known = [[sealed(first, [], 0)]] * 3
    for device, step in steps:
        lineage = Lineage(known[device])
        news = (
            known[step] if isinstance(step, int) else [sealed(replace(lineage.memory, **step), lineage.heads, device)]
        )
        known[device] = list(Lineage(known[device] + news).revisions.values())
    union = [revision for each in known for revision in each]
    merged = Lineage(union).memory
    assert Lineage(chance.sample(union * 2, len(union) * 2)).memory.to_payload() == merged.to_payload()
