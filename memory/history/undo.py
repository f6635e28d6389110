"""Taking back one version, by writing the states that it replaced as a new one."""

from dataclasses import replace

from memory.caller import Caller
from memory.errors import Conflict, InvalidInput, NotFound
from memory.history.commits import commit
from memory.history.state import MemoryState, ScopeState
from memory.models import Memory, Revision, Scope
from memory.vocabulary import Status


def undo(*, caller: Caller, version: int) -> int:
    """Returns the new version. Refuses if a later change built on the one to undo."""
    with commit(actor=caller.agent, action="undo") as change:
        revisions = list(Revision.objects.filter(commit_id=version).order_by("row"))
        if not revisions:
            raise NotFound(f"There is no version {version}.", "`helix log` lists the versions.")
        if any(revision.kind == Revision.Kind.TOMBSTONE for revision in revisions):
            raise InvalidInput(f"Version {version} is a purge, which is final.")
        first = {revision.subject: revision for revision in reversed(revisions)}
        for last in {revision.subject: revision for revision in revisions}.values():
            earlier = _payload_before(first[last.subject])
            if last.kind == Revision.Kind.MEMORY:
                change.put(_memory_before(last, earlier))
            elif earlier:
                change.put_scope(_scope_before(last, earlier))
        return change.version


def _payload_before(revision: Revision) -> str | None:
    if len(revision.parents) > 1:
        raise Conflict(f"Version {revision.commit_id} settled a merge.", "Edit the memory instead.")
    return Revision.objects.filter(id__in=revision.parents).values_list("payload", flat=True).first()


def _memory_before(last: Revision, earlier: str | None) -> MemoryState:
    _require_unchanged(last, Memory.objects.filter(id=last.subject).values_list("heads", flat=True).first())
    if earlier:
        return MemoryState.from_payload(earlier)
    return replace(MemoryState.from_payload(last.payload), status=Status.FORGOTTEN)


def _scope_before(last: Revision, earlier: str) -> ScopeState:
    _require_unchanged(last, Scope.objects.get(uid=last.subject).heads)
    state = ScopeState.from_payload(earlier)
    if Scope.objects.filter(name=state.name).exclude(uid=state.uid).exists():
        raise Conflict(f"Another scope is now called {state.name}. Nothing was undone.", "Rename that one first.")
    return state


def _require_unchanged(last: Revision, heads: list[str] | None) -> None:
    # Compared by content, so that undoing several versions from the newest back works.
    current = list(Revision.objects.filter(id__in=heads or []).values_list("payload", flat=True))
    if current != [last.payload]:
        raise Conflict(
            f"{last.subject} has changed since version {last.commit_id}. Nothing was undone.",
            "Undo the later change first, or edit it directly.",
        )
