"""Works out the strand's state without some versions, keeping all others: without one member's, or one import's."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from django.db.models import QuerySet

from memory.core.vocabulary import Relation, Status
from memory.db.bulk import among
from memory.history import three_way, timeline
from memory.history.hashing import RevisionRecord
from memory.history.lineage import Lineage
from memory.history.projection import states_of
from memory.history.state import MemoryState
from memory.models import Commit, Memory, Revision

_LIFECYCLE = ("status", "valid_to", "folded_into")
_STATEMENT = ("content", "type", "scope", *_LIFECYCLE)
_FIELDS: tuple[tuple[str, ...], ...] = (_LIFECYCLE, ("pinned",), ("confidence",), ("importance",), ("valid_from",))

History = list[tuple[bool, RevisionRecord]]  # Oldest first, each with whether it is one of those to revert.


@dataclass(frozen=True)
class OwnChanges:
    """Holds the versions to revert, all of which come after `after`. Every other version is one of the others'."""

    commits: QuerySet[Commit]
    after: int

    @cached_property
    def _versions(self) -> set[int]:
        return set(self.commits.values_list("version", flat=True))

    def subjects(self, *, scopes: bool = False) -> tuple[list[str], set[str]]:
        """Return what these versions changed, and which of those the others changed too."""
        later = Revision.objects.filter(commit_id__gt=self.after)
        of_kind = (later.filter if scopes else later.exclude)(kind=Revision.Kind.SCOPE)
        own = of_kind.filter(commit__in=self.commits).order_by("row").values_list("subject", flat=True)
        others = set(of_kind.exclude(commit__in=self.commits).values_list("subject", flat=True))
        ordered = list(dict.fromkeys(own))
        return ordered, others.intersection(ordered)

    def histories(self, subjects: Collection[str]) -> dict[str, History]:
        found: dict[str, History] = {subject: [] for subject in subjects}
        stored = Revision.objects.filter(subject__in=among(subjects)).order_by("commit_id", "row")
        for version, *values in stored.values_list("commit_id", *timeline.RECORD_FIELDS):
            revision = RevisionRecord(*values)
            found[revision.subject].append((version in self._versions, revision))
        return found

    def built_on(self, shared: set[str]) -> set[str]:
        """Return the new memories of these versions that others have since confirmed, edited or corrected.

        They are kept. One that the others forgot, or changed and changed back, does not count.
        """
        kept = set()
        for ids in timeline.batches(shared):
            for memory_id, history in self.histories(ids).items():
                now = Lineage(revision for _, revision in history).memory
                if history[0][0] and now and now.status != Status.FORGOTTEN and not _is_undisturbed(history):
                    kept.add(memory_id)
        return kept

    def steps(self, ids: list[str], retired: set[str]) -> Iterator[tuple[MemoryState, MemoryState]]:
        """Yield each memory's current state and its reverted one. Those in `retired` stay superseded."""
        for memory_id, history in self.histories(ids).items():
            if (now := Lineage(revision for _, revision in history).memory) is None:
                continue
            then = without_own(now, history)
            if memory_id in retired and now.status == Status.SUPERSEDED:
                then = replace(then, status=now.status, valid_to=now.valid_to, folded_into=now.folded_into)
            if then != now:
                yield now, then


def retired_by(kept: set[str]) -> set[str]:
    """Return the memories that these superseded or that were folded into them, directly or not.

    Restoring one would set it beside its own correction.
    """
    retired, latest = set[str](), kept
    while latest:
        links = (link for state in states_of(latest).values() for link in state.links)
        folded = Memory.objects.filter(folded_into__gt="", folded_into__in=among(latest)).values_list("id", flat=True)
        latest = {*folded, *(link.target for link in links if link.relation == Relation.SUPERSEDES)} - retired
        retired |= latest
    return retired


def without_own(now: MemoryState, history: History) -> MemoryState:
    """Revert each run of own revisions, newest first."""
    runs, seen = [], list[RevisionRecord]()
    for is_own, run in groupby(history, key=lambda each: each[0]):
        before = Lineage(seen).memory if is_own else None
        seen += [revision for _, revision in run]
        if is_own and (after := Lineage(seen).memory):
            runs.append((before or replace(after, status=Status.FORGOTTEN), after))
    for before, after in reversed(runs):
        now = before if now == after else _reverted(now, before, after)
    return now


def _is_undisturbed(history: History) -> bool:
    """Say whether each run of the others' revisions left the memory as it found it."""
    seen: list[RevisionRecord] = []
    for is_own, run in groupby(history, key=lambda each: each[0]):
        before = None if is_own else Lineage(seen).memory
        seen += [revision for _, revision in run]
        if not is_own and Lineage(seen).memory != before:
            return False
    return True


def _reverted(now: MemoryState, before: MemoryState, after: MemoryState) -> MemoryState:
    """Revert one run of changes.

    A field that someone changed afterwards keeps their value, and a statement that they repeated stays.
    """
    held = [names for names in _FIELDS if any(getattr(now, name) != getattr(after, name) for name in names)]
    if set(now.origins) - set(after.origins):
        held.append(_STATEMENT)
    merged = three_way.merge_memories(after, now, before)
    return replace(merged, **{name: getattr(now, name) for names in held for name in names})
