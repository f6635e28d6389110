"""Two real stores, driven in any order, hold what a few dictionaries say that they should."""

from dataclasses import dataclass, field, replace
from itertools import count

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from memory.core.errors import NotFound
from memory.history.undo import rollback
from memory.history.verify import first_broken_version
from memory.services import curate
from tests.support import hostile
from tests.support.replicas import OWNER

pytestmark = pytest.mark.timeout(300 * hostile.DEPTH)

SCOPE = "project:shop"


@dataclass(frozen=True)
class Kept:
    content: str
    status: str = "active"
    pinned: bool = False
    seen: frozenset = field(default=frozenset(), compare=False)  # The changes behind it. An edit is known by its text.


@dataclass
class Side:
    store: object
    memories: dict = field(default_factory=dict)
    purged: set = field(default_factory=set)
    versions: dict = field(default_factory=lambda: {0: {}})

    def actual(self):
        return {key: Kept(each.content, each.status, each.pinned) for key, each in self.store.states().items()}


sides, picks = st.integers(0, 1), st.integers(0, 99)


class TwoStores(RuleBasedStateMachine):
    def __init__(self, stores):
        super().__init__()
        self.sides, self.numbers, self.files = [Side(store) for store in stores], count(), []

    def wording(self):
        return f"Rule w{next(self.numbers)}x holds"

    def change(self, side, memory_id, event=None, **values):
        old = side.memories[memory_id]
        if event or replace(old, **values) != old:
            side.memories[memory_id] = replace(old, **values, seen=old.seen | {event or self.wording()})

    def on_one(self, side, pick, act, event=None, **values):
        """Few memories get most of the changes, so that the two sides often change the same one."""
        side = self.sides[side]
        known = [*side.memories, *sorted(side.purged)]
        memory_id = known[pick % len(known[:2] if pick < 70 else known)]
        side.store.use()
        if memory_id in side.purged:
            with pytest.raises(NotFound):
                act(side.store, memory_id)
        else:
            act(side.store, memory_id)
            self.change(side, memory_id, event, **values)
        return side, memory_id

    @initialize()
    def start_alike(self):
        self.write(0)
        self.write(0)
        self.merge_now(1)

    @rule(side=sides)
    def write(self, side):
        side, text = self.sides[side], self.wording()
        side.memories[side.store.note(text, SCOPE)] = Kept(text, seen=frozenset([text]))

    @rule(side=sides, pick=picks)
    def edit(self, side, pick):
        text = self.wording()
        self.on_one(side, pick, lambda store, key: store.edit(key, content=text), text, content=text)

    @rule(side=sides, pick=picks, pinned=st.booleans())
    def pin(self, side, pick, pinned):
        self.on_one(side, pick, lambda store, key: store.edit(key, pinned=pinned), pinned=pinned)

    @rule(side=sides, pick=picks)
    def forget(self, side, pick):
        self.on_one(side, pick, lambda store, key: store.forget(key), status="forgotten")

    @rule(side=sides, pick=picks)
    def restore(self, side, pick):
        self.on_one(side, pick, lambda store, key: curate.restore(caller=OWNER, ids=[key]), status="active")

    @rule(side=sides, pick=picks)
    def purge(self, side, pick):
        side, memory_id = self.on_one(side, pick, lambda store, key: store.purge(key))
        side.purged.add(memory_id)
        side.memories.pop(memory_id, None)

    @rule(side=sides, pick=picks)
    def roll_back(self, side, pick):
        side = self.sides[side]
        version = list(side.versions)[-1 - pick % len(side.versions)]
        side.store.use()
        rollback(caller=OWNER, version=version)
        for key, now in side.memories.items():
            then = side.versions[version].get(key) or replace(now, status="forgotten")
            event = self.wording() if then.seen != now.seen else None
            self.change(side, key, event, content=then.content, status=then.status, pinned=then.pinned)

    @rule(side=sides)
    def merge_now(self, side):
        giver = self.sides[1 - side]
        source = giver.store.export(self.sides[side].store)
        self.files.append((self.sides[side], source, dict(giver.memories), set(giver.purged)))
        self.merge(*self.files[-1])

    @rule(pick=picks)
    def merge_an_old_file_again(self, pick):
        side, source, _, _ = self.files[pick % len(self.files)]
        assert side.store.merge(source).version is None

    @rule(pick=picks)
    def edit_on_both_sides_and_merge(self, pick):
        self.edit(0, pick)
        self.edit(1, pick)
        self.merge_now(pick % 2)

    def merge(self, side, source, offered, purged):
        side.store.merge(source)
        side.purged |= purged
        actual, before = side.actual(), dict(side.memories)
        active = {each.content for each in actual.values() if each.status == "active"}
        for key, theirs in offered.items():
            ours = before.get(key)
            if ours is None or ours.seen < theirs.seen:
                side.memories[key] = theirs
            elif key not in side.purged and not theirs.seen <= ours.seen:
                # Both changed it. Which side wins is free, but no new wording may be lost.
                side.memories[key] = replace(actual[key], seen=ours.seen | theirs.seen)
                are_both_new = ours.content not in theirs.seen and theirs.content not in ours.seen
                if are_both_new and ours.status == theirs.status == actual[key].status == "active":
                    assert {ours.content, theirs.content} <= active
        said = {event for each in (*before.values(), *offered.values()) for event in each.seen}
        for key in actual.keys() - side.memories.keys():  # An overruled wording, kept as a memory of its own.
            assert actual[key].content in said
            side.memories[key] = replace(actual[key], seen=frozenset([self.wording(), actual[key].content]))
        side.memories = {key: kept for key, kept in side.memories.items() if key not in side.purged}

    @invariant()
    def each_store_holds_what_its_model_does(self):
        for side in self.sides:
            assert side.actual() == side.memories
            active = {key: kept.content for key, kept in side.memories.items() if kept.status == "active"}
            assert sorted(side.store.listed(scope=SCOPE)) == sorted(active.values())
            side.versions[side.store.version()] = dict(side.memories)

    def teardown(self):
        for side in self.sides:
            side.store.use()
            assert first_broken_version() is None
            for kept in side.memories.values():
                assert kept.status != "active" or kept.content in side.store.found(kept.content, scope=SCOPE)


def test_any_order_of_changes_and_merges_matches_the_model(replica):
    numbers = count()

    def machine():
        return TwoStores([replica(f"store-{next(numbers)}") for _ in range(2)])

    run_state_machine_as_test(machine, settings=hostile.fuzzing(4, stateful_step_count=25))
