"""Withholds the revisions that an export does without. They travel as hashes, so the file still merges."""

from collections import defaultdict
from collections.abc import Sequence

from memory.core.vocabulary import Status
from memory.history.hashing import RevisionRecord
from memory.history.lineage import Lineage
from memory.history.link_changes import differs_only_in_links


def present_only(history: Sequence[RevisionRecord]) -> list[RevisionRecord]:
    """Withhold all but a memory's present state, and that too if it was forgotten or replaced."""
    lineage = Lineage(history)
    if lineage.is_purged:
        return list(history)
    is_shown = (state := lineage.memory) is not None and state.status in (Status.ACTIVE, Status.ARCHIVED)
    shown = {each for head in lineage.heads for each in lineage.link_chain(head)} if is_shown else set()
    return [revision if revision.id in shown else revision.withheld() for revision in history]


def without_link_steps(history: Sequence[RevisionRecord]) -> list[RevisionRecord]:
    """Withhold each revision whose children list every link again, and differ from it in nothing else.

    An earlier Helix wrote one for each link, so their size grew with the square of their number.
    """
    states = {revision.id: state for revision, state in Lineage(history).readable_states()}
    children = defaultdict(list)
    for revision in history:
        for parent in revision.parents:
            children[parent].append(states.get(revision.id))

    def is_needless(revision_id: str) -> bool:
        state, later = states.get(revision_id), children[revision_id]
        return bool(later) and all(
            state and child and child.removed_links is None and differs_only_in_links(state, child) for child in later
        )

    return [revision.withheld() if is_needless(revision.id) else revision for revision in history]
