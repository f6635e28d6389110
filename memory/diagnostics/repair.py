"""Repairs a salvaged store, by restoring the history from the memories and the memories from the history."""

from dataclasses import dataclass, field, replace

from django.db.models import Count, Min

from memory.core.caller import HELIX
from memory.db.transactions import writing
from memory.history import projection, scopes, timeline
from memory.history.commits import Change, commit, current_version
from memory.history.hashing import RevisionRecord, commit_hash
from memory.history.lineage import Lineage
from memory.history.state import MemoryState, Origin
from memory.history.verify import erased_without_a_purge
from memory.models import Commit, Memory, Revision, Scope
from memory.services import purge

REPAIR = "repair"


@dataclass
class Repaired:
    from_history: int = 0  # Memories that were written again from their revisions.
    from_text: int = 0  # Memories that keep their present state, but lost some of their past.
    lost: int = 0  # Memories of a scope of which nothing is left.
    shortened_versions: int = 0  # They lost revisions.
    remaining: list[str] = field(default_factory=list)  # Where a copy still is of a purged memory that it erased.


def repair_history() -> Repaired:
    """Make the history and the memories agree again. It changes nothing in a sound store."""
    repaired, erased = Repaired(), []
    with writing():
        _log_missing_versions()
        repaired.shortened_versions = _chain_again()
        with commit(actor=HELIX, action=REPAIR) as change:
            _repair_scopes(change)
            logged = timeline.touched(after=0, through=current_version())
            for ids in timeline.batches(dict.fromkeys([*logged, *Memory.objects.values_list("id", flat=True)])):
                erased += _repair_memories(change, ids, repaired)
            change.purge(blank := erased_without_a_purge())
    if erased or blank:
        repaired.remaining = purge.erase_copies([*erased, *blank])
    return repaired


def _log_missing_versions() -> None:
    unlogged = Revision.objects.exclude(commit_id__in=Commit.objects.values("version")).values_list("commit_id")
    Commit.objects.bulk_create(
        Commit(version=version, at=at, actor=HELIX, action=REPAIR, size=size)
        for version, at, size in unlogged.annotate(Min("at"), Count("row")).order_by()
    )


def _chain_again() -> int:
    """Recompute the hash chain, and return how many versions have lost revisions."""
    previous, shortened = "", 0
    for entry in list(Commit.objects.order_by("version")):
        ids = list(entry.revisions.order_by("row").values_list("id", flat=True))
        previous = commit_hash(
            previous=previous, version=entry.version, at=entry.at, actor=entry.actor, action=entry.action, revisions=ids
        )
        if previous != entry.hash:
            if len(ids) < entry.size:
                shortened += 1
            Commit.objects.filter(version=entry.version).update(hash=previous, size=len(ids))
    return shortened


def _repair_scopes(change: Change) -> None:
    stored = {scope.uid: scope for scope in Scope.objects.all()}
    lineages = timeline.lineages({*stored, *timeline.touched(after=0, through=current_version(), scopes=True)})
    unlogged = [scope for uid, scope in stored.items() if _has_gap(lineages[uid], scope.heads)]
    for scope in unlogged:
        change.log_scope(projection.scope_state(scope), sorted({*scope.heads, *lineages[scope.uid].heads}))
    if unlogged or lineages.keys() != stored.keys():
        scopes.reproject(lineages, renamed=[])


def _repair_memories(change: Change, ids: list[str], repaired: Repaired) -> list[str]:
    """Return the purged memories whose text was still there."""
    states, known_scopes = projection.states_of(ids), projection.survivors()
    heads = dict(Memory.objects.filter(id__in=ids).values_list("id", "heads"))
    again, erased = [], []
    for memory_id, lineage in timeline.lineages(ids).items():
        state, head = states.get(memory_id), lineage.head()
        if lineage.is_purged and state:
            projection.erase([memory_id])
            erased.append(memory_id)
        elif state and _has_gap(lineage, heads[memory_id]):
            repaired.from_text += 1
            again.append(_logged_again(change, state, sorted({*heads[memory_id], *lineage.heads})))
        elif head and head.state.scope not in known_scopes:
            repaired.lost += 1
        elif head and (not state or replace(head.state, scope=state.scope) != state):
            repaired.from_history += 1
            again.append(head)
    projection.project(again)
    return erased


def _has_gap(lineage: Lineage, stored_heads: list[str]) -> bool:
    """Say whether a revision was lost.

    A lost revision is either a head, or leaves the one before it looking like a head.
    """
    return not lineage.revisions.keys() >= set(stored_heads) or set(stored_heads) < set(lineage.heads)


def _logged_again(change: Change, state: MemoryState, parents: list[str]) -> projection.Head:
    state = replace(state, origins=state.origins or (Origin(REPAIR, HELIX, change.at, REPAIR, by_user=False),))
    kind, payload = Revision.Kind.MEMORY.value, state.to_payload()
    revision = RevisionRecord.seal(
        kind=kind, subject=state.id, parents=parents, device=change.device, at=change.at, payload=payload
    )
    change.append([revision])
    return projection.Head(state, [revision.id], change.at)
