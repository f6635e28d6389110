"""Works out a team strand's state without one member's changes since a version, keeping everyone else's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from memory.core.vocabulary import Relation, Status
from memory.db.bulk import among
from memory.history import three_way, timeline
from memory.history.hashing import RevisionRecord
from memory.history.lineage import Lineage
from memory.history.projection import states_of
from memory.history.state import MemoryState
from memory.models import Memory, Revision

_LIFECYCLE = ("status", "valid_to", "folded_into")
_STATEMENT = ("content", "type", "scope", *_LIFECYCLE)
_FIELDS: tuple[tuple[str, ...], ...] = (_LIFECYCLE, ("pinned",), ("confidence",), ("importance",), ("valid_from",))


@dataclass(frozen=True)
class OwnChanges:
    member: str
    after: int

    def subjects(self, *, scopes: bool = False) -> tuple[list[str], set[str]]:
        """Return what the member changed, and which of those the others changed too."""
        later = Revision.objects.filter(commit_id__gt=self.after)
        of_kind = (later.filter if scopes else later.exclude)(kind=Revision.Kind.SCOPE)
        own = of_kind.filter(commit__member=self.member).order_by("row").values_list("subject", flat=True)
        others = set(of_kind.exclude(commit__member=self.member).values_list("subject", flat=True))
        ordered = list(dict.fromkeys(own))
        return ordered, others.intersection(ordered)

    def built_on(self, shared: set[str]) -> set[str]:
        """Return the member's new memories that others have since confirmed, edited or corrected.

        A rollback keeps them.
        """
        earlier = Revision.objects.filter(subject__in=among(shared), commit_id__lte=self.after)
        firsts = Revision.objects.filter(subject__in=among(shared)).order_by("-row")
        authors = dict(firsts.values_list("subject", "commit__member"))
        new = shared - set(earlier.values_list("subject", flat=True))
        return set(states_of(memory_id for memory_id in new if authors[memory_id] == self.member))

    def steps(self, ids: list[str], retired: set[str]) -> Iterator[tuple[MemoryState, MemoryState]]:
        """Yield each memory's current state and its reverted one. Those in `retired` stay superseded."""
        histories = defaultdict(list)
        stored = Revision.objects.filter(subject__in=among(ids)).order_by("commit_id", "row")
        for version, member, *values in stored.values_list("commit_id", "commit__member", *timeline.RECORD_FIELDS):
            revision = RevisionRecord(*values)
            histories[revision.subject].append((version > self.after and member == self.member, revision))
        for memory_id in ids:
            if (now := Lineage(revision for _, revision in histories[memory_id]).memory) is None:
                continue
            then = without_own(now, histories[memory_id])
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


def without_own(now: MemoryState, history: list[tuple[bool, RevisionRecord]]) -> MemoryState:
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


def _reverted(now: MemoryState, before: MemoryState, after: MemoryState) -> MemoryState:
    """Revert one run of changes.

    A field that someone changed afterwards keeps their value, and a statement that they repeated stays.
    """
    held = [names for names in _FIELDS if any(getattr(now, name) != getattr(after, name) for name in names)]
    if set(now.origins) - set(after.origins):
        held.append(_STATEMENT)
    merged = three_way.merge_memories(after, now, before)
    return replace(merged, **{name: getattr(now, name) for names in held for name in names})
