"""Spells a revision that only changes a memory's many links as that change, so that links cost by their number.

Such a revision has one parent, and is the same as that parent in all but its links. So whoever may read it may read
the parent too.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from memory.history.hashing import RevisionRecord
from memory.history.state import Link, MemoryState

# Up to this many links, every revision lists them all, and every Helix can read it.
SPELLED_OUT = 32


def is_link_change(payload: str) -> bool:
    return '"removed_links":' in payload and MemoryState.from_payload(payload).removed_links is not None


def differs_only_in_links(one: MemoryState, other: MemoryState) -> bool:
    return replace(one, links=other.links, removed_links=other.removed_links) == other


def as_change(state: MemoryState, earlier: Sequence[Link]) -> MemoryState:
    """Return a state as a change to its parent's links, or as it is if that would not give the same order."""
    before, after = set(earlier), set(state.links)
    added = tuple(link for link in state.links if link not in before)
    removed = tuple((link.relation, link.target) for link in earlier if link not in after)
    is_exact = (*(link for link in earlier if link in after), *added) == state.links
    return replace(state, links=added, removed_links=removed) if is_exact else state


def chain(revision_id: str, written: Callable[[str], tuple[RevisionRecord, MemoryState] | None]) -> list[str]:
    """Return a revision and those that its links are read from, newest first. `written` looks one up."""
    found: list[str] = []
    while each := written(revision_id):
        revision, state = each
        found.append(revision_id)
        if state.removed_links is None or len(revision.parents) != 1:
            break
        [revision_id] = revision.parents
    return found


def applied(states: Sequence[MemoryState]) -> MemoryState:
    """Return the first state of a chain with all of its links."""
    links: dict[tuple[str, str], Link] = {}
    for state in reversed(states):
        for key in state.removed_links or ():
            links.pop(key, None)
        links.update(((link.relation, link.target), link) for link in state.links)
    return replace(states[0], links=tuple(links.values()), removed_links=None)
