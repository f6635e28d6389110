"""Three homes note, forget, back up, restore, are copied, change what they share and sync, in a seeded order.

The model knows only promises: which notes must exist in the end, and which must never leave their home.
"""

import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

import pytest

from memory.diagnostics.consistency import history_mismatches
from memory.history.verify import first_broken_version
from strands import backups
from strands.sync import channels
from strands.sync.channels import Place, Plan
from tests.support import hostile
from tests.support.replicas import OWNER
from tests.support.syncing import readable_by, start, sync

pytestmark = [pytest.mark.sqlite_only, pytest.mark.timeout(300)]

SHOP, BLOG, DIARY = "project:shop", "project:blog", "project:diary"
STEPS = 45


@dataclass
class Home:
    store: object
    shares: set = field(default_factory=lambda: {SHOP, BLOG})
    saved: dict = field(default_factory=dict)  # By backup, the texts that were active in it.


class World:
    def __init__(self, stores, folder, seed):
        self.homes, self.folder = [Home(store) for store in stores], folder
        self.random, self.numbers = random.Random(seed), count()
        self.scopes = {}  # Of each text.
        self.published = set()  # Texts that were in a shared scope when their home synced.
        self.forgets = Counter()  # How often each text was forgotten.

    def held(self, home):
        return set(home.store.active())

    def note(self, home):
        scope, text = self.random.choice([SHOP, SHOP, BLOG, DIARY]), f"Rule w{next(self.numbers)}x holds"
        home.store.note(text, scope)
        self.scopes[text] = scope
        assert text in self.held(home)

    def forget(self, home):
        active = {state.content: key for key, state in home.store.states().items() if state.status == "active"}
        if active:
            text = self.random.choice(sorted(active))
            home.store.forget(active[text])
            self.forgets[text] += 1

    def back_up(self, home):
        home.saved[home.store.back_up()] = self.held(home)

    def restore(self, home):
        if not (kept := sorted(each.name for each in backups.listed(home.store.home) if each.name in home.saved)):
            self.back_up(home)
            return
        name = self.random.choice(kept)
        seen_forgotten = {state.content for state in home.store.states().values() if state.status == "forgotten"}
        home.store.restore_backup(name)
        assert self.held(home) >= home.saved[name]
        self.sync(home)
        for text in home.saved[name] & seen_forgotten:
            if self.forgets[text] == 1:  # A second forget may not have reached it.
                assert text in self.held(home)

    def copy(self, home):
        """Another machine syncs a last time, and is replaced by a copy of this one."""
        retired = self.random.choice([each for each in self.homes[1:] if each is not home])
        self.sync(retired)
        twin = Home(home.store.copy(f"copy-{next(self.numbers)}"), set(home.shares), dict(home.saved))
        self.homes[self.homes.index(retired)] = twin

    def toggle_sharing(self, home):
        scope = self.random.choice([SHOP, BLOG])
        home.store.use()
        channels.change(caller=OWNER, name="", **{"unshare" if scope in home.shares else "share": [scope]})
        home.shares ^= {scope}

    def sync(self, home):
        held = {state.content for state in home.store.states().values()}
        self.published |= {text for text in held if self.scopes[text] in home.shares}
        sync(home.store)
        assert set(channels.listed()[0].scopes) == home.shares
        in_storage = readable_by(home.store, self.folder.glob("*/*/*.dna"))
        assert {text for text in self.scopes if text in in_storage} <= self.published

    def step(self):
        acts = {self.note: 8, self.sync: 7, self.forget: 3, self.back_up: 2, self.restore: 2, self.toggle_sharing: 2}
        acts[self.copy] = 1
        [act], home = self.random.choices(list(acts), list(acts.values())), self.random.choice(self.homes)
        before = self.held(home)
        act(home)
        if act != self.restore:
            assert before - self.held(home) <= set(self.forgets)

    def finish(self):
        for home in self.homes:
            home.store.use()
            channels.change(caller=OWNER, name="", share=[SHOP, BLOG])
            home.shares = {SHOP, BLOG}
        for home in self.homes * 3:
            self.sync(home)
        shared = [{text for text in self.held(home) if self.scopes[text] != DIARY} for home in self.homes]
        assert shared[0] == shared[1] == shared[2]
        assert self.published - set(self.forgets) <= shared[0]
        for home in self.homes:
            assert sync(home.store).sent_bytes == 0
            assert (history_mismatches(), first_broken_version()) == (0, None)


@pytest.mark.parametrize("seed", range(3 * hostile.DEPTH))
def test_nothing_acknowledged_is_lost_and_nothing_private_leaves(ann, bob, cat, folder, seed):
    start(ann, Place(str(folder)), bob, cat, plan=Plan("team", [SHOP, BLOG], everything=False, every_minutes=0))
    sync(bob)
    world = World([ann, bob, cat], folder, seed)
    for _ in range(STEPS):
        world.step()
    world.finish()
