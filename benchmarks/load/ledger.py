"""Records the replies that agents got, to check them against the store afterwards."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Ledger:
    calls: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    stored: list[tuple[str, str]] = field(default_factory=list)  # An id, and words that its memory must hold.
    queued: list[str] = field(default_factory=list)  # Words that some memory must come to hold.
    forgotten: list[str] = field(default_factory=list)
    related: list[tuple[str, str]] = field(default_factory=list)

    @property
    def writes(self) -> int:
        return len(self.stored) + len(self.queued) + len(self.forgotten) + len(self.related)

    def lost(self, helix: Any) -> list[str]:
        memories = _every_memory(helix)
        everything = "\n".join(memory["content"] for memory in memories.values())

        def is_linked(start: str, end: str) -> bool:
            return any(link["id"] == end for link in helix.api("GET", f"/memories/{start}")["links"])

        stored = [(words, memories.get(each, {}).get("content", "")) for each, words in self.stored]
        return [
            *(f"lost {words!r}, whose memory holds {content!r}" for words, content in stored if words not in content),
            *(f"never learned {words}" for words in self.queued if words not in everything),
            *(f"kept {each}" for each in self.forgotten if memories.get(each, {}).get("status") != "forgotten"),
            *(f"lost the link from {start}" for start, end in self.related if not is_linked(start, end)),
        ]


def _every_memory(helix: Any) -> dict[str, Any]:
    found, cursor = {}, ""
    while cursor is not None:
        page = helix.api("GET", "/memories", scope="*", status="any", limit=500, cursor=cursor)
        found.update({memory["id"]: memory for memory in page["memories"]})
        cursor = page["next_cursor"]
    return found
