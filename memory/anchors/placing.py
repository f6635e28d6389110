"""Anchors new and reworded memories to what they name, as a queued job."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from memory.anchors import checkouts, kinds
from memory.anchors.mentions import mentions_in
from memory.anchors.trees import Tree, head_of
from memory.core.errors import Unavailable
from memory.core.vocabulary import GLOBAL, MemoryType, Status
from memory.db.transactions import writing
from memory.history.state import MemoryState
from memory.jobs import priority, queue
from memory.models import Anchor, Checkout, Job, Memory, Outdated
from memory.recall.lookup import survivor_of
from memory.scopes.repository import repository_at

JOB = "anchor"
IDS_PER_JOB = 25
# A memory that describes a removal is right, not outdated, once the removal happens.
_REMOVAL_WORDS = re.compile(
    r"\b(?:delet|remov|dropp|renam|replac|deprecat|retir)(?:ed|ing)\b|\b(?:no longer|used to|is gone|formerly)\b"
    r"|\b(?:do not|don't|never) (?:use|call|import)\b",
    re.IGNORECASE,
)


def place_new(states: Sequence[MemoryState], folder: str) -> None:
    """Queue new memories to be anchored. The commit is noted now, since the code may change before the job runs."""
    in_projects = [state for state in states if state.scope != GLOBAL]
    if (repository := repository_at(folder)) is None or not repository.has_storable_path:
        place(state.id for state in in_projects)
    elif ids := [state.id for state in in_projects if mentions_in(state.content)]:
        top = repository.top
        queue.enqueue_ids(JOB, ids, per_job=IDS_PER_JOB, is_own=True, folder=str(top), commit=head_of(top))


def place(ids: Iterable[str]) -> None:
    """Queue memories to be anchored in their project's most recently used working copy. Existing anchors stay."""
    if (ids := list(ids)) and Checkout.objects.exists():
        queue.enqueue_ids(JOB, ids, per_job=IDS_PER_JOB, is_own=True, folder="", commit="")


def unanchor(ids: Sequence[str]) -> None:
    """Remove the anchors and outdated marks of confirmed memories, before they are anchored to today's code."""
    Anchor.objects.filter(memory__id__in=ids).delete()
    Outdated.everyones.filter(memory__id__in=ids).delete()


def hand_over(*, from_row: int, to_row: int) -> None:
    """Move a folded duplicate's anchors to the surviving memory, and drop its outdated marks."""
    own = set(Anchor.objects.filter(memory_id=to_row).values_list("kind", "name"))
    moving = [
        anchor.pk for anchor in Anchor.objects.filter(memory_id=from_row) if (anchor.kind, anchor.name) not in own
    ]
    Anchor.objects.filter(pk__in=moving).update(memory_id=to_row)
    Outdated.everyones.filter(memory_id=from_row).delete()


def process_queued(job: Job) -> None:
    written_in = checkouts.register(job.payload["folder"])
    trees: dict[int, list[Tree]] = {}
    for memory in filter(None, map(survivor_of, job.payload["ids"])):
        if memory.status != Status.ACTIVE or memory.type == MemoryType.EPISODE:
            continue
        priority.yield_to_callers()
        if memory.scope_id not in trees:
            is_home = written_in is not None and written_in.scope_id == memory.scope_id
            trees[memory.scope_id] = _trees(memory.scope_id, job.payload["commit"] if is_home else "")
        with suppress(Unavailable):  # A repository that git cannot read has nothing to anchor to.
            _store(memory, _anchors(memory, trees[memory.scope_id]))
    queue.finish(job)


def _trees(scope_pk: int, commit: str) -> list[Tree]:
    """Return the trees to search, starting with the likeliest state of the code when the memory was written."""
    if not (known := checkouts.of_scope(scope_pk)):
        return []
    working = Tree(Path(known[0].folder))
    if not commit or not working.has_commit(commit):
        return [working]
    then = Tree(working.top, commit)
    return [working, then] if working.head == commit else [then, working]


def _anchors(memory: Memory, trees: list[Tree]) -> list[Anchor]:
    anchors = []
    for mention in mentions_in(memory.content) if trees else ():
        if _is_described_as_removed(mention.name, memory.content):
            continue
        for tree in trees:
            if found := kinds.find(mention, tree):
                place = {"commit": tree.head, "branch": tree.branch, **found._asdict()}
                anchors.append(Anchor(memory=memory, kind=mention.kind, name=mention.name, **place))
                break
    return anchors


def _is_described_as_removed(name: str, text: str) -> bool:
    clauses = re.split(r"[;\n]|[.,] |(?= (?:to|with|by|but|because|now) )", text)
    return any(name in clause and _REMOVAL_WORDS.search(clause) for clause in clauses)


def _store(memory: Memory, anchors: list[Anchor]) -> None:
    if not anchors:
        return
    with writing():
        if Memory.objects.filter(row=memory.row, id=memory.id, content=memory.content).exists():
            known = set(memory.anchors.values_list("kind", "name"))
            Anchor.objects.bulk_create(anchor for anchor in anchors if (anchor.kind, anchor.name) not in known)
