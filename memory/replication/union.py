"""Works out what another replica's revisions would add to ours. It only reads, so a preview and a merge share it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from memory.history import scopes, timeline
from memory.history.hashing import STAND_IN, RevisionRecord
from memory.history.lineage import TOMBSTONE, Lineage
from memory.history.projection import follow_merges
from memory.history.state import MemoryState, ScopeState, State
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


def admitted(theirs: Mapping[str, Sequence[RevisionRecord]]) -> dict[str, Lineage]:
    """Return each history as a store that had none of it would keep it: checked, and without its secrets."""
    return {subject: _unite(subject, Lineage([]), history, ()).merged for subject, history in theirs.items()}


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
    offered, admitted = {}, {}
    for revision in theirs:
        if revision.id in known and (is_purged or known[revision.id].payload or not revision.payload):
            continue
        offered[revision.id] = each = revision.withheld() if is_purged and revision.payload else revision
        admitted[revision.id] = admit(each, is_screened=bool(each.payload) and each.id in screened)
    parsed = {revision_id: each.state for revision_id, each in admitted.items() if each.state}
    withheld = _with_link_changes({key for key, each in admitted.items() if each.needs_stand_in}, offered, parsed)
    for revision_id, each in offered.items():
        stored = each.withheld() if revision_id in withheld else each
        if revision_id not in known:
            union.new.append(stored)
        elif stored.payload:
            union.revealed.append(stored)
    union.scopes = {getattr(state, "scope", subject) for state in parsed.values()}
    revisions = [*known.values(), *union.new, *union.revealed]
    union.merged = Lineage(revisions, parsed)
    _check_shape(union.merged, union.new)
    if heads := [head for head in union.merged.heads if head in withheld]:
        redacted = Lineage([*known.values(), *offered.values()], parsed)
        union.stand_ins = [offered[head].restated(redacted.state(head).to_payload(), device=STAND_IN) for head in heads]
        union.merged = Lineage([*revisions, *union.stand_ins], parsed)
    return union


def _with_link_changes(ids: set[str], offered: Mapping[str, RevisionRecord], parsed: Mapping[str, State]) -> set[str]:
    """Return these revisions, and the changes of links that cannot be read without them."""
    if not ids:
        return ids
    dependents = defaultdict(list)
    for revision_id, state in parsed.items():
        if isinstance(state, MemoryState) and state.removed_links is not None:
            dependents[offered[revision_id].parents[0]].append(revision_id)
    found = list(ids)
    for revision_id in found:
        found += dependents.pop(revision_id, [])
    return set(found)


def _check_shape(merged: Lineage, new: Collection[RevisionRecord]) -> None:
    if len({revision.kind == _SCOPE for revision in merged.revisions.values()}) > 1:
        raise BadRevision("one id names both a scope and a memory")
    if merged.is_purged:
        return
    if any(parent not in merged.revisions for revision in new for parent in revision.parents):
        raise BadRevision("a revision's history is missing")
    if len(merged.heads) > MAX_HEADS:
        raise BadRevision(f"a memory has over {MAX_HEADS} concurrent states")
