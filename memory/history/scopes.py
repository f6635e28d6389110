"""Brings the scope table in line with the scopes' histories, which two replicas may have written apart."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from memory.core.naming import unused_name
from memory.core.vocabulary import GLOBAL
from memory.history import timeline
from memory.history.projection import follow_merges, project, project_scope, survivors
from memory.history.state import ScopeState
from memory.models import Memory, Scope


def joins(states: Mapping[str, ScopeState], changed: Collection[str]) -> dict[str, ScopeState]:
    """Return the scopes that turn out to be another scope's project, each merged into that scope.

    One of each pair is among `changed`.
    """
    kept = follow_merges({uid: state.merged_into for uid, state in states.items()})
    unmerged = [state for uid, state in states.items() if kept[uid] == uid != GLOBAL]
    leaders: list[ScopeState] = []
    joined = {}
    for state in sorted(unmerged, key=lambda each: (not _marks(each, "remote:"), not each.repositories, each.uid)):
        rivals = leaders if state.uid in changed else [leader for leader in leaders if leader.uid in changed]
        if leader := next((each for each in rivals if _are_one_project(each, state)), None):
            joined[state.uid] = replace(state, merged_into=leader.uid)
        else:
            leaders.append(state)
    return joined


def arranged(states: Mapping[str, ScopeState], renamed: Collection[str]) -> dict[str, ScopeState]:
    """Return the scopes as the table will hold them, with unique names.

    A name is a local alias, so a scope keeps the one that it has here.
    """
    here = dict(Scope.objects.values_list("uid", "name"))
    kept = follow_merges({uid: state.merged_into for uid, state in states.items()})
    rows: dict[str, ScopeState] = {}
    taken: set[str] = set()
    for uid in sorted(states, key=lambda uid: (kept[uid] != uid, uid not in here, uid in renamed, uid)):
        state, is_merged = states[uid], kept[uid] != uid
        name = state.name if uid in renamed else here.get(uid, state.name)
        name = f"{name[:100]}@{uid}" if is_merged and name in taken else name
        merged_into = state.merged_into if is_merged or state.is_deleted else ""
        rows[uid] = replace(state, name=unused_name(name, taken), merged_into=merged_into)
        taken.add(rows[uid].name)
    return rows


def reproject(uids: Collection[str], *, renamed: Collection[str]) -> None:
    """Update the scope table after revisions of these scopes were logged.

    Memories follow their scope into one that it joined.
    """
    before = survivors()
    lineages = timeline.lineages({*before, *uids})
    rows = arranged({uid: state for uid, lineage in lineages.items() if (state := lineage.scope)}, renamed)
    for uid, name in Scope.objects.values_list("uid", "name"):
        if rows[uid].name != name:
            Scope.objects.filter(uid=uid).update(name=uid)  # Or two that swap names would collide on the way.
    for uid, state in rows.items():
        project_scope(state, lineages[uid].heads)
    after = survivors()
    left = {kept for uid, kept in before.items() if after[uid] != kept}
    for ids in timeline.batches(list(Memory.objects.filter(scope__uid__in=left).values_list("id", flat=True))):
        project([head for lineage in timeline.lineages(ids).values() if (head := lineage.head())])


def _are_one_project(first: ScopeState, second: ScopeState) -> bool:
    if not first.repositories or not second.repositories:
        return first.name == second.name
    # Projects started from one template share a root commit, so two remotes have the last word.
    kind = "remote:" if _marks(first, "remote:") and _marks(second, "remote:") else ""
    return bool(_marks(first, kind) & _marks(second, kind))


def _marks(state: ScopeState, kind: str) -> set[str]:
    return {mark for mark in state.repositories if mark.startswith(kind)}
