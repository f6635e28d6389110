"""Decides which scopes leave the store, and how a memory's history is cut down to them."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence

from memory.core.caller import OWNER, Caller
from memory.core.errors import NotFound
from memory.db.bulk import among
from memory.history import timeline
from memory.history.commits import commit
from memory.history.hashing import RevisionRecord
from memory.history.lineage import Lineage
from memory.history.projection import states_of, survivors
from memory.history.state import ScopeState
from memory.models import Memory, Revision, Scope
from memory.replication.admission import BadRevision
from memory.scopes.resolve import view_for
from strands.models import PurgedScope


def scopes_named(caller: Caller, names: Iterable[str]) -> set[str]:
    """Return the uids of these scopes, and of those that were merged into them."""
    uids: set[str] = set()
    for name in names:
        view = view_for(caller, name)
        if not (found := view.without_global().scopes):
            raise NotFound(f"There is no scope called {view.name}.", "`helix scopes` lists them.")
        uids.update(scope.uid for scope in found.values())
    return with_merged(uids)


def with_merged(uids: Iterable[str], merged_into: Mapping[str, str] | None = None) -> set[str]:
    """Return these scopes and those merged into them, in the store or else by the given map."""
    if merged_into is None:
        merged_into = dict(Scope.objects.values_list("uid", "merged_into"))
    found = set(uids)
    while more := {uid for uid, into in merged_into.items() if into in found} - found:
        found |= more
    return found


def merged_away(ids: Collection[str], scopes: Collection[str]) -> set[str]:
    """Return the memories that are outside these scopes only because theirs was merged into a private one."""
    kept = survivors()
    homes = {uid: kept[uid] for uid in scopes if uid in kept and kept[uid] not in scopes}
    if not homes:
        return set()
    here = dict(Memory.objects.filter(id__in=among(ids), scope__uid__in=homes.values()).values_list("id", "scope__uid"))
    return {
        memory_id
        for memory_id, lineage in timeline.lineages(here).items()
        if any(each.payload and homes.get(_scope_of(each)) == here[memory_id] for each in lineage.revisions.values())
    }


def narrowed(history: Sequence[RevisionRecord], scopes: Collection[str]) -> list[RevisionRecord]:
    """Cut a memory's history down to these scopes, or to nothing if it was never in one of them.

    Its revisions in other scopes go without their payloads. A purged one does not say where it was, so it is cut down
    to its tombstones.
    """
    if tombstones := [revision for revision in history if revision.kind == Revision.Kind.TOMBSTONE]:
        return tombstones
    shown = [each if each.payload and _scope_of(each) in scopes else each.withheld() for each in history]
    return shown if any(revision.payload for revision in shown) else []


def outgoing(
    histories: Mapping[str, Sequence[RevisionRecord]], scopes: Collection[str]
) -> dict[str, list[RevisionRecord]]:
    """Return the histories that may leave with these scopes.

    A tombstone does only if its memory is known to have been in one of them. Merging a scope into a private one is
    this home's own affair, so its memories stay as they were for the others.
    """
    purged_scopes = PurgedScope.objects.filter(subject__in=among(histories.keys())).values_list("subject", "scope")
    purged_here = {subject for subject, scope in purged_scopes if scope in scopes}
    merged = merged_away(histories.keys(), scopes)
    return {
        subject: _up_to_last_shown(shown) if subject in merged else shown
        for subject, history in histories.items()
        if (shown := narrowed(history, scopes)) and (subject in purged_here or shown[0].kind != Revision.Kind.TOMBSTONE)
    }


def outgoing_scopes(
    histories: Mapping[str, Sequence[RevisionRecord]], scopes: Collection[str]
) -> dict[str, list[RevisionRecord]]:
    """Return the histories of these scopes, without any merge into another, which a reader may have a namesake of."""

    def is_shown(revision: RevisionRecord) -> bool:
        return bool(revision.payload) and ScopeState.from_payload(revision.payload).merged_into in ("", *scopes)

    return {
        uid: _up_to_last_shown([each if is_shown(each) else each.withheld() for each in history]) or list(history)
        for uid, history in histories.items()
    }


def _up_to_last_shown(history: Sequence[RevisionRecord]) -> list[RevisionRecord]:
    """Drop the withheld revisions that no shown one follows."""
    needed = Lineage(history).ancestry(each.id for each in history if each.payload)
    return [each for each in history if each.id in needed]


def record_purged_scopes(ids: Iterable[str]) -> None:
    """Record the scopes that purged memories were in. Call this before their payloads are erased."""
    for batch in timeline.batches(ids):
        revisions = (each for lineage in timeline.lineages(batch).values() for each in lineage.revisions.values())
        places = {(each.subject, _scope_of(each)) for each in revisions if each.payload}
        purged_scopes = [PurgedScope(subject=subject, scope=scope) for subject, scope in places]
        PurgedScope.objects.bulk_create(purged_scopes, ignore_conflicts=True)


def settle(ids: Iterable[str], scopes: Collection[str] | None, *, has_history: bool) -> bool:
    """Give a merged state a revision of its own where the readers of an export could not work it out.

    That is a memory moved into these scopes on one machine while it was edited on another, and without the history, any
    that two machines changed. Returns whether there was any.
    """
    if scopes is None and has_history:
        return False
    split = []
    for batch in timeline.batches(ids):
        merged = Memory.objects.filter(id__in=batch, heads__1__isnull=False).values_list("id", "scope__uid")
        leaving = [each for each, scope in merged if scopes is None or scope in scopes]
        for memory_id, lineage in timeline.lineages(leaving).items():
            if any(not has_history or state.scope not in (scopes or ()) for _, state in lineage.branches()):
                split.append(memory_id)
    if split:
        with commit(actor=OWNER, action="settle") as change:
            change.put(*states_of(split).values())
    return bool(split)


def _scope_of(revision: RevisionRecord) -> str:
    try:
        return str(json.loads(revision.payload)["scope"])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadRevision("a state cannot be read") from None
