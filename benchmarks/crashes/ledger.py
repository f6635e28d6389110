"""Records what a daemon was told and what it acknowledged, and whether its store agrees."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from benchmarks.crashes.victim import Victim

DEEP_CHECKS = {"store", "history", "memories", "index contents", "queue"}


@dataclass
class Write:
    tool: str
    arguments: dict[str, str]
    text: str  # Of the one memory that it makes.
    reply: dict[str, Any] | None = None

    def send(self, victim: Victim) -> None:
        self.reply = victim.tool(self.tool, self.arguments, retry_key=self.text)


@dataclass
class Batch:
    """Lists the memories that one transaction takes from one status to another. A status of None is absence."""

    texts: list[str]
    before: str | None
    after: str


@dataclass
class Ledger:
    writes: list[Write] = field(default_factory=list)
    statuses: dict[str, str | None] = field(default_factory=dict)  # By text, once background work is done.
    cut_short: Batch | None = None

    def faults(self, victim: Victim) -> Iterator[str]:
        stored = defaultdict(list)
        for memory in _memories(victim):
            stored[memory["content"]].append(memory)
        status = {text: memories[0]["status"] for text, memories in stored.items()}
        if batch := self.cut_short:
            if (found := {status.get(text) for text in batch.texts}) not in ({batch.before}, {batch.after}):
                yield f"A transaction is half done: {found}"
            self.statuses.update({text: status.get(text) for text in batch.texts})
            self.cut_short = None
        yield from (f"Stored {len(each)} times: {text}" for text, each in stored.items() if len(each) > 1)
        for text in status.keys() | self.statuses.keys():
            if status.get(text) != self.statuses.get(text):
                yield f"{status.get(text)} instead of {self.statuses.get(text)}: {text}"
        # An exact duplicate joins the first memory, so only the log would show a write that ran twice.
        versions = Counter(text for entry in _log(victim) for text in {each["text"] for each in entry["touched"]})
        for write in self.writes:
            ids = [memory["id"] for memory in stored[write.text]]
            if versions[write.text] != 1 or (write.reply and "id" in write.reply and ids != [write.reply["id"]]):
                yield f"In {versions[write.text]} versions as {ids}, though the reply was {write.reply}: {write.text}"


def doctor_faults(victim: Victim) -> Iterator[str]:
    checks = {check["name"]: check for check in victim.api("GET", "/doctor", agents=False, deep=True)}
    for name in DEEP_CHECKS:
        if name not in checks or checks[name]["status"] != "ok":
            yield f"{name}: {checks.get(name)}"


def _memories(victim: Victim) -> Iterator[dict[str, Any]]:
    cursor = ""
    while cursor is not None:
        page = victim.api("GET", "/memories", scope="*", status="any", limit=500, cursor=cursor)
        yield from page["memories"]
        cursor = page["next_cursor"]


def _log(victim: Victim) -> Iterator[dict[str, Any]]:
    before = None
    while entries := victim.api("GET", "/history", limit=500, before=before):
        yield from entries
        before = entries[-1]["version"]
