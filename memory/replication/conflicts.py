"""Flags conflicts after a merge: where two replicas corrected one thing differently, both sides wait for review.

Nothing here reads the clock, so two replicas that find the same conflict write the same states.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product

from memory.core.fingerprints import normal_form
from memory.core.vocabulary import Relation, Status
from memory.history import timeline
from memory.history.commits import Change
from memory.history.lineage import Lineage
from memory.history.projection import state_of, states_of
from memory.history.state import Link, MemoryState
from memory.ids import derived_id
from memory.models import Edge, Revision

AGENT = "merge"


def overruled(lineage: Lineage) -> list[MemoryState]:
    """Return the new wordings that the merged state does not show, each as a memory of its own."""
    merged = lineage.memory
    if merged is None or merged.status == Status.FORGOTTEN:
        return []
    rivals = {}
    for base, branch in lineage.branches():
        is_reworded = branch.status == Status.ACTIVE and (base is None or base.content != branch.content)
        is_hidden = base is not None and merged.status == Status.SUPERSEDED
        if is_reworded and (is_hidden or normal_form(branch.content) != normal_form(merged.content)):
            rival_id = derived_id("rival", _first_revision_with(lineage, branch.content))
            rivals[rival_id] = replace(branch, id=rival_id, scope=merged.scope, links=())
    return [rival for rival in rivals.values() if not Revision.objects.filter(subject=rival.id).exists()]


def flag(change: Change, *, diverged: Collection[str], replacing: Collection[str]) -> set[str]:
    """Flag the conflicts that a merge caused, and return the ids involved.

    `diverged` have several heads, and `replacing` came to supersede something.
    """
    flagged = set(_reopen_cycles(change, replacing))
    pairs = [*_keep_overruled(change, diverged), *_rival_corrections(replacing)]
    for pair in sorted(set(pairs)):
        if not _was_flagged(*pair):
            holder, other = map(state_of, pair)
            change.put(holder.linked(_conflict_link(holder, other)))
            flagged.update(pair)
    return flagged


def _keep_overruled(change: Change, diverged: Collection[str]) -> Iterator[tuple[str, str]]:
    """Store each overruled wording as a new memory, and yield the pairs that conflict.

    The new memory holds the flag: a revision of the old one would sway how later merges break its ties.
    """
    for ids in timeline.batches(diverged):
        for memory_id, lineage in timeline.lineages(ids).items():
            for rival in overruled(lineage):
                change.put(rival)
                state = state_of(memory_id)
                kept_ids = [memory_id, state.folded_into, *_successors(memory_id)]
                yield from ((rival.id, each.id) for each in states_of(kept_ids).values() if _disagree(each, rival))


def _reopen_cycles(change: Change, replacing: Collection[str]) -> Iterator[str]:
    """Reactivate and flag two memories that superseded each other, and yield their ids.

    Each replica kept a different one, which would leave neither.
    """
    for new_id, old_id in _replacements(replacing):
        if old_id in _successors(new_id, Status.SUPERSEDED):
            new, old = state_of(new_id), state_of(old_id)
            others = _successors(new_id) + _successors(old_id)
            if new.status == Status.SUPERSEDED and not others:
                for state, other in ((new, old), (old, new)):
                    state = replace(state, status=Status.ACTIVE, valid_to=None, folded_into="")
                    state = state.unlinked(Relation.SUPERSEDES, other.id)
                    change.put(state.linked(_conflict_link(state, other)) if state.id > other.id else state)
                    yield state.id


def _rival_corrections(replacing: Collection[str]) -> Iterator[tuple[str, str]]:
    for old_id in {old_id for _, old_id in _replacements(replacing)}:
        if len(successors := _successors(old_id)) > 1:
            for theirs, ours in product(states_of(successors).values(), repeat=2):
                if theirs.id in replacing and ours.id not in replacing and _disagree(theirs, ours):
                    yield max(theirs.id, ours.id), min(theirs.id, ours.id)


def _replacements(replacing: Collection[str]) -> Iterator[tuple[str, str]]:
    for ids in timeline.batches(replacing):
        edges = Edge.objects.filter(memory__id__in=ids).values_list("memory__id", "target", "relation")
        yield from [(new, old) for new, old, relation in edges if relation == Relation.SUPERSEDES]


def _successors(memory_id: str, status: Status = Status.ACTIVE) -> list[str]:
    edges = Edge.objects.filter(target=memory_id).values_list("memory__id", "relation", "memory__status")
    return [successor for successor, *rest in edges if rest == [Relation.SUPERSEDES, status]]


def _conflict_link(holder: MemoryState, other: MemoryState) -> Link:
    return Link(Relation.CONTRADICTS.value, other.id, AGENT, holder.last_said_at)


def _disagree(first: MemoryState, second: MemoryState) -> bool:
    return first.status == second.status == Status.ACTIVE and normal_form(first.content) != normal_form(second.content)


def _was_flagged(first: str, second: str) -> bool:
    """Say whether the pair was ever flagged, even if it has since been settled, here or elsewhere."""
    lineages = timeline.lineages([first, second])
    return any(
        state.has_link(Relation.CONTRADICTS, other)
        for one, other in ((first, second), (second, first))
        for _, state in lineages[one].readable_states()
    )


def _first_revision_with(lineage: Lineage, content: str) -> str:
    matching = [revision for revision, state in lineage.readable_states() if state.content == content]
    return min(matching, key=lambda revision: (revision.at, revision.id)).id
