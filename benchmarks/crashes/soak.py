"""Repeatedly starts an activity, kills the daemon at a random moment of it, restarts it, and checks the store."""

import json
import random
import string
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from threading import Event, Lock

from benchmarks.crashes.gauge import ACTIVITIES, TRANSACTION
from benchmarks.crashes.ledger import Batch, Ledger, Write, doctor_faults
from benchmarks.crashes.victim import PATIENCE_SECONDS, Victim
from helix_sdk.errors import HelixError
from tests.support.daemon import eventually
from tests.support.embedding_server import EmbeddingServer

KILLS_PER_HOME = 18  # Then a new one, since every check reads the whole store.
WRITERS, BATCH, CORRECTIONS = 2, 40, 6
FRESH_WRITES = 5  # Before every kill, so that there is always something new to lose.
WRITE_SECONDS = 0.3
CHATTER = "Okay, thanks. " * 3000  # Makes a slice long enough to be queued.

IsOver = Callable[[], bool]


@dataclass
class Tally:
    kills: Counter[str] = field(default_factory=Counter)
    in_transaction: int = 0
    acknowledged: int = 0
    resent: int = 0
    faults: list[str] = field(default_factory=list)


def soak(folder: Path, *, kills: int, seed: int, say: Callable[[str], None] = print) -> Tally:
    """Kill daemons and tally the faults.

    The seed fixes the order of activities and where in each the kill aims, but the scheduler still varies the timing.
    """
    with ExitStack() as stack:
        peer = Victim(folder / "peer")
        stack.callback(peer.kill)
        peer.start()
        loop = KillLoop(folder, seed, peer, stack.enter_context(EmbeddingServer(384)).url)
        stack.callback(lambda: loop.victim.kill())
        chance, tally = random.Random(seed), loop.tally
        for first in range(0, kills, KILLS_PER_HOME):
            loop.new_home()
            # Migration is last in the list, and a new home's first start is one.
            later = [ACTIVITIES[number % len(ACTIVITIES)] for number in range(min(KILLS_PER_HOME, kills - first) - 1)]
            for activity in ["migration", *chance.sample(later, len(later))]:
                faults = loop.kill_and_check(activity, aim=chance.random())
                say(f"Kill {tally.kills.total()} of {kills}, during {activity}: {'; '.join(faults[:3]) or 'all well'}")
                if faults:
                    tally.faults.append(f"After a kill during {activity}: {faults[:3]}")
    return tally


class KillLoop:
    def __init__(self, folder: Path, seed: int, peer: Victim, embedding_url: str) -> None:
        self.folder, self.peer, self.embedding_url = folder, peer, embedding_url
        self.victim, self.ledger, self.tally = peer, Ledger(), Tally()
        self.chance, self.numbers = random.Random(seed), count()
        self.seconds = dict.fromkeys(ACTIVITIES, 0.1)  # How long each is thought to last.
        self.is_new = self.is_served = False
        self._counting = Lock()

    def new_home(self) -> None:
        if self.victim is not self.peer:
            self.victim.kill()
        self.victim, self.ledger = Victim(self.folder / f"home-{next(self.numbers)}"), Ledger()
        self.is_new, self.is_served = True, False

    def kill_and_check(self, activity: str, *, aim: float) -> list[str]:
        for _ in range(0 if self.is_new else FRESH_WRITES):
            self._send_new()
        while not self._try_to_kill(activity, aim):
            if self.is_new:
                self.new_home()
        victim, tally = self.victim, self.tally
        tally.kills[activity] += 1
        if victim.gauge.shows(TRANSACTION):
            tally.in_transaction += 1
        victim.start()
        victim.await_start()
        self.is_new = False
        for write in self.ledger.writes:
            if write.reply is None:
                tally.resent += 1
                write.send(victim)
        victim.settle()
        return [*self.ledger.faults(victim), *doctor_faults(victim)]

    def _try_to_kill(self, activity: str, aim: float) -> bool:
        """Try to kill the daemon during an activity, and return whether that worked.

        A miss shows how long the activity lasts, and a hit stretches the guess, so kills reach its very end.
        """
        with getattr(self, f"_{activity.replace('-', '_')}")() as is_over:
            if not self.victim.await_activity(activity, is_over=is_over):
                return False
            time.sleep(aim * self.seconds[activity])
            while self.victim.await_activity(activity, is_over=is_over):
                if self.victim.kill_if_in(activity):
                    self.seconds[activity] = min(self.seconds[activity] * 1.4, 3)
                    return True
            self.seconds[activity] *= 0.7 * aim
            return False

    @contextmanager
    def _writes(self) -> Iterator[IsOver]:
        self.seconds["writes"] = WRITE_SECONDS
        done, earlier = Event(), self.tally.acknowledged

        def keep_writing() -> None:
            try:
                while not done.is_set():
                    self._send_new()
            except HelixError as error:
                if "did not answer" not in error.message:
                    raise

        with ThreadPoolExecutor(WRITERS) as pool:
            agents = [pool.submit(keep_writing) for _ in range(WRITERS)]
            try:
                eventually(lambda: self.tally.acknowledged >= earlier + FRESH_WRITES, seconds=PATIENCE_SECONDS)
                yield lambda: False
            finally:
                done.set()
        for agent in agents:
            agent.result()

    @contextmanager
    def _consolidation(self) -> Iterator[IsOver]:
        """Queue corrections for consolidation.

        Each correction must end up superseding its fact, whenever the kill comes.
        """
        facts = [f"The timeout of {self._name()} is 30s" for _ in range(CORRECTIONS)]
        corrections = [text.replace("30s", "now 90s") for text in facts]
        # A scope for each pair, since the judge only flags a text that seems to correct many look-alikes.
        scopes = [f"project:timeouts-{next(self.numbers)}" for _ in facts]
        for text, scope in zip(facts, scopes, strict=True):
            self.victim.api("POST", "/memories", {"content": text, "scope": scope})
        self.ledger.statuses.update({**dict.fromkeys(facts, "superseded"), **dict.fromkeys(corrections, "active")})
        for text, scope in zip(corrections, scopes, strict=True):
            self.victim.api("POST", "/memories", {"content": text, "scope": scope})
        yield self.victim.is_idle

    @contextmanager
    def _re_embedding(self) -> Iterator[IsOver]:
        """Switch embeddings from the built-in model to a server's of the same width, or back."""
        self._add_batch()
        self.is_served = not self.is_served
        model = {"embedding_url": self.embedding_url, "embedding_model": "words"}
        self.victim.api("PATCH", "/settings", model if self.is_served else dict.fromkeys(model))
        yield self.victim.is_idle

    @contextmanager
    def _merge(self) -> Iterator[IsOver]:
        texts, scope, path = self._texts(), f"project:peer-{next(self.numbers)}", str(self.folder / "peer.dna")
        self.peer.await_start()
        self._ingest(self.peer, texts, scope)
        choices = {"path": path, "scopes": [scope], "recipients": [self.victim.api("GET", "/keys")["own"]["key"]]}
        self.peer.finish(self.peer.api("POST", "/strands/export", choices))
        trust = self.peer.api("GET", "/keys")["own"]["fingerprint"]
        yield from self._task(Batch(texts, None, "active"), "/strands/merge", {"path": path, "trust": trust})

    @contextmanager
    def _rollback(self) -> Iterator[IsOver]:
        self.victim.settle()
        version = self.victim.api("GET", "/status")["strand_version"]
        yield from self._task(Batch(self._add_batch(), "active", "forgotten"), f"/history/{version}/rollback")

    @contextmanager
    def _migration(self) -> Iterator[IsOver]:
        """Begin a new home's first start, or else an upgrade."""
        if not self.is_new:
            self.victim.kill()
            self.victim.releases += 1
        self.victim.start()
        yield self.victim.is_listening

    def _task(self, batch: Batch, path: str, body: object = None) -> Iterator[IsOver]:
        self.ledger.cut_short = batch
        task = self.victim.api("POST", path, body)

        def is_over() -> bool:
            if self.victim.api("GET", f"/tasks/{task['id']}")["state"] == "running":
                return False
            self.victim.finish(task)
            self.ledger.statuses.update(dict.fromkeys(batch.texts, batch.after))
            self.ledger.cut_short = None
            return True

        yield is_over

    def _send_new(self) -> None:
        write = self._write()
        self.ledger.writes.append(write)
        self.ledger.statuses[write.text] = "active"
        write.send(self.victim)
        with self._counting:
            self.tally.acknowledged += 1

    def _write(self) -> Write:
        """Make a write in a scope of its own, so that consolidation leaves it alone."""
        text, scope = f"We decided to use Kafka for {self._name()} events.", f"project:w{next(self.numbers)}"
        if self.chance.random() < 0.2:
            return Write("memory_write", {"content": f"{CHATTER}\n{text}", "scope": scope}, text)
        return Write("memory_note", {"text": text, "scope": scope}, text)

    def _add_batch(self) -> list[str]:
        texts = self._texts()
        self._ingest(self.victim, texts, f"project:batch-{next(self.numbers)}")
        self.ledger.statuses.update(dict.fromkeys(texts, "active"))
        return texts

    def _ingest(self, daemon: Victim, texts: list[str], scope: str) -> None:
        path = self.folder / "batch.jsonl"
        path.write_text("".join(json.dumps({"content": text}) + "\n" for text in texts), encoding="utf-8")
        daemon.finish(daemon.api("POST", "/ingest", {"path": str(path), "scope": scope, "as_is": True}))

    def _texts(self) -> list[str]:
        return [f"{self._name()} talks to {self._name()} through {self._name()}" for _ in range(BATCH)]

    def _name(self) -> str:
        return "".join(self.chance.choices(string.ascii_lowercase, k=8))
