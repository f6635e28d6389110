"""Works out what another replica's revisions would add to ours. It only reads, so a preview and a merge share it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from memory.history import scopes, timeline
from memory.history.hashing import RevisionRecord
from memory.history.lineage import TOMBSTONE, Lineage
from memory.history.projection import follow_merges
from memory.history.state import ScopeState, State
from memory.models import Revision, Scope
from memory.replication.admission import BadRevision, admit

# No real memory comes near this, and merging costs the square of it.
MAX_HEADS = 64
_SCOPE = Revision.Kind.SCOPE.value


@dataclass
class Union:
    """Holds our revisions of one memory or scope, together with what another replica adds."""

    subject: str
    ours: Lineage
    merged: Lineage
    new: list[RevisionRecord]
    stand_ins: list[RevisionRecord]
    revealed: list[RevisionRecord]  # Known before, but withheld until now.
    scopes: set[str]  # Every scope that their revisions put it in.


@dataclass
class ScopeUnion:
    unions: list[Union]
    before: dict[str, ScopeState]
    joined: dict[str, ScopeState] = field(default_factory=dict)
    renamed: set[str] = field(default_factory=set)
    after: dict[str, ScopeState] = field(default_factory=dict)

    def survivors(self) -> dict[str, str]:
        return follow_merges({uid: state.merged_into for uid, state in self.after.items()})

    def names(self) -> dict[str, str]:
        return {uid: self.after[kept].name for uid, kept in self.survivors().items()}


def unite(theirs: Mapping[str, Sequence[RevisionRecord]], screened: Collection[str] = ()) -> list[Union]:
    """Unite each subject's whole history with ours, leaving out the subjects for which it brings nothing."""
    unions = (
        _unite(subject, ours, theirs[subject], screened) for subject, ours in timeline.lineages(theirs.keys()).items()
    )
    return [union for union in unions if union.new or union.revealed]


def unite_scopes(unions: Iterable[Union], *, may_join: bool = True) -> ScopeUnion:
    plan = ScopeUnion(list(unions), timeline.scopes_at(list(Scope.objects.values_list("uid", flat=True))))
    states = dict(plan.before)
    for union in plan.unions:
        if (state := union.merged.scope) is None:
            raise BadRevision("a scope has no state")
        states[state.uid] = state
        # Two replicas that each named a project on meeting it have not renamed it.
        is_renaming = any(revision.parents for revision in union.new)
        if is_renaming and state.uid in plan.before and plan.before[state.uid].name != state.name:
            plan.renamed.add(state.uid)
    plan.joined = scopes.joins(states, {union.subject for union in plan.unions}) if may_join else {}
    plan.after = scopes.arranged({**states, **plan.joined}, plan.renamed)
    return plan


def _unite(subject: str, ours: Lineage, theirs: Sequence[RevisionRecord], screened: Collection[str]) -> Union:
    known, is_purged = ours.revisions, any(each.kind == TOMBSTONE for each in (*ours.revisions.values(), *theirs))
    union = Union(subject, ours, ours, [], [], [], set())
    parsed: dict[str, State] = {}
    stand_ins = {}
    for revision in {revision.id: revision for revision in theirs}.values():
        if revision.id in known and (is_purged or known[revision.id].payload or not revision.payload):
            continue
        offered = revision.withheld() if is_purged and revision.payload else revision
        admitted = admit(offered, is_screened=bool(offered.payload) and offered.id in screened)
        if revision.id not in known:
            union.new.append(admitted.revision)
        elif admitted.revision.payload:
            union.revealed.append(admitted.revision)
        if admitted.stand_in:
            stand_ins[revision.id] = admitted.stand_in
        if admitted.state:
            parsed[(admitted.stand_in or revision).id] = admitted.state
            union.scopes.add(getattr(admitted.state, "scope", subject))
    revisions = [*known.values(), *union.new, *union.revealed]
    union.merged = Lineage(revisions, parsed)
    _check_shape(union.merged, union.new)
    if stand_ins:
        union.stand_ins = [stand_ins[head] for head in union.merged.heads if head in stand_ins]
        union.merged = Lineage([*revisions, *union.stand_ins], parsed)
    return union


def _check_shape(merged: Lineage, new: Collection[RevisionRecord]) -> None:
    if len({revision.kind == _SCOPE for revision in merged.revisions.values()}) > 1:
        raise BadRevision("one id names both a scope and a memory")
    if merged.is_purged:
        return
    if any(parent not in merged.revisions for revision in new for parent in revision.parents):
        raise BadRevision("a revision's history is missing")
    if len(merged.heads) > MAX_HEADS:
        raise BadRevision(f"a memory has over {MAX_HEADS} concurrent states")
