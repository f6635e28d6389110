"""Lists the history's versions for people to read."""

from dataclasses import dataclass
from datetime import datetime

from memory.core.limits import MAX_PAGE
from memory.db import members
from memory.history.state import MemoryState, ScopeState
from memory.models import Commit, Revision

SHOWN_PER_VERSION = 3


@dataclass(frozen=True)
class Touched:
    id: str
    text: str
    status: str


@dataclass(frozen=True)
class LogEntry:
    version: int
    at: datetime
    actor: str
    action: str
    size: int
    hash: str
    touched: list[Touched]
    member: str  # In a team strand, whose change it is.


def log(*, limit: int, before: int | None = None) -> list[LogEntry]:
    """List versions, newest first, each with the first few things that it changed."""
    commits = Commit.objects.order_by("-version")
    if before is not None:
        commits = commits.filter(version__lt=before)
    names = members.names()
    return [_entry(entry, names.get(entry.member, "")) for entry in commits[: min(limit, MAX_PAGE)]]


def _entry(entry: Commit, member: str) -> LogEntry:
    return LogEntry(entry.version, entry.at, entry.actor, entry.action, entry.size, entry.hash, _touched(entry), member)


def _touched(entry: Commit) -> list[Touched]:
    latest = {revision.subject: revision for revision in entry.revisions.order_by("row")[: 2 * SHOWN_PER_VERSION]}
    memories = [revision for revision in latest.values() if revision.kind != Revision.Kind.SCOPE]
    return [_describe(revision) for revision in (memories or list(latest.values()))[:SHOWN_PER_VERSION]]


def _describe(revision: Revision) -> Touched:
    if not revision.payload:
        is_purged = Revision.objects.filter(subject=revision.subject, kind=Revision.Kind.TOMBSTONE).exists()
        return Touched(revision.subject, "", "purged" if is_purged else "withheld")
    if revision.kind == Revision.Kind.SCOPE:
        return Touched(revision.subject, ScopeState.from_payload(revision.payload).name, "scope")
    state = MemoryState.from_payload(revision.payload)
    return Touched(state.id, state.content, state.status)
