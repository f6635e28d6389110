"""Lists the history's versions for people to read."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Sum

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
    part_of: int | None  # The first version of its import.
    versions: int  # How many versions the entry stands for.


def log(*, limit: int, before: int | None = None, grouped: bool = False, part_of: int | None = None) -> list[LogEntry]:
    """List versions, newest first, each with the first few things that it changed.

    If `grouped`, an import is one entry, in the place of its last version. `part_of` lists one import's versions.
    """
    commits = Commit.objects.order_by("-version")
    if before is not None:
        commits = commits.filter(version__lt=before)
    if part_of is not None:
        commits = commits.filter(part_of=part_of)
    if grouped:
        later_parts = Commit.objects.filter(part_of=OuterRef("part_of"), version__gt=OuterRef("version"))
        commits = commits.filter(~Exists(later_parts))
    names, page = members.names(), commits[: min(limit, MAX_PAGE)]
    return [(_import if grouped and entry.part_of else _entry)(entry, names) for entry in page]


def _entry(entry: Commit, names: Mapping[str, str]) -> LogEntry:
    described = entry.version, entry.at, entry.actor, entry.action, entry.size, entry.hash
    return LogEntry(*described, _touched(entry), names.get(entry.member, ""), entry.part_of, 1)


def _import(last: Commit, names: Mapping[str, str]) -> LogEntry:
    parts = Commit.objects.filter(part_of=last.part_of).order_by("version")
    totals, first = parts.aggregate(size=Sum("size"), versions=Count("version")), parts[0]
    # Its first version may only have made the project.
    shown = parts.filter(Exists(Revision.objects.filter(commit=OuterRef("pk"), kind=Revision.Kind.MEMORY))).first()
    whole = replace(_entry(first, names), touched=_touched(shown or first), **totals)
    return replace(whole, version=last.version, at=last.at, hash=last.hash)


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
