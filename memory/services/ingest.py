"""Stores what a file reader yields, in batches that each commit on their own, so that other writers get turns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from pathlib import Path

from django.utils import timezone

from memory.core.caller import Caller
from memory.core.errors import HelixError, InvalidInput
from memory.core.fingerprints import fingerprint
from memory.core.limits import MAX_MEMORY_BYTES, MAX_SLICE_BYTES
from memory.core.paths import chosen_path
from memory.core.storable import storable
from memory.core.vocabulary import GLOBAL, MemoryType, Status
from memory.db.bulk import among
from memory.extraction import infer_type, is_about_user
from memory.history.commits import commit
from memory.history.state import Origin
from memory.importers import Fact, Link, Record, Skipped, Slice, open_source
from memory.importers.source import REPOSITORY
from memory.jobs import priority
from memory.learning import drafts
from memory.models import Memory, Provenance, Scope
from memory.scopes.names import parse_scope, scope_named_after
from memory.scopes.repository import repository_at
from memory.scopes.resolve import scope_for_writing, view_for
from memory.services import linking, slices
from memory.services.dating import dated
from memory.validation import admitted_text, clean_attributes, clean_label, clean_text

BATCH = 200
MAX_LISTED = 50


@dataclass(frozen=True)
class Preview:
    content: str
    type: str
    scope: str


@dataclass(frozen=True)
class StaleMemory:
    id: str
    content: str


@dataclass
class IngestReport:
    format: str
    dry_run: bool
    added: int = 0
    already_known: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    problem_count: int = 0
    problems: list[str] = field(default_factory=list)
    preview: list[Preview] = field(default_factory=list)
    scopes: list[str] = field(default_factory=list)
    leftovers: list[StaleMemory] = field(default_factory=list)


def ingest(
    *,
    caller: Caller,
    path: Path,
    scope: str = "",
    dry_run: bool = False,
    as_is: bool = False,
    report_progress: Callable[[float], None] = lambda _: None,
) -> IngestReport:
    """Store the facts in a file or folder.

    Running it twice adds nothing. `scope` overrides the scopes that the file names.
    """
    source = open_source(chosen_path(str(path)))
    if source.folder and repository_at(str(source.folder)):
        caller = replace(caller, folder=str(source.folder))
    run = _Run(caller, scope and parse_scope(scope), as_is, IngestReport(source.format, dry_run))
    records = dated(source)
    while batch := list(islice(records, BATCH)):
        run.take(batch)
        report_progress(source.fraction)
    if not run.report.problem_count:  # Or what is missing may only have been unreadable.
        run.report.leftovers = run.stale_memories()
    return run.report


@dataclass(frozen=True)
class _Place:
    """Says where a fact goes, before that is resolved to a scope."""

    folder: str
    scope: str


@dataclass
class _Run:
    caller: Caller
    scope: str
    as_is: bool
    report: IngestReport
    started_at: datetime = field(default_factory=timezone.now)
    ids_by_key: dict[str, str] = field(default_factory=dict)
    previewed: set[tuple[str, int]] = field(default_factory=set)
    # Only for a repository, where a source's name means one file. By scope, the sources read and the ids they gave.
    sources_read: dict[Scope, set[str]] = field(default_factory=dict)
    ids_read: set[str] = field(default_factory=set)

    def take(self, records: list[Record]) -> None:
        facts = [fact for record in records for fact in self._clean_facts(record)]
        if self.report.dry_run:
            self._preview(facts)
            return
        priority.yield_to_callers()
        with commit(actor=self.caller.agent, action="ingest") as change:
            homes = {place: self._scope_at(place) for place in dict.fromkeys(map(self._place, facts))}
            made = [self._draft(fact, homes[self._place(fact)]) for fact in facts]
            results = drafts.store(change, made, folder=self.caller.folder, imported=True, as_is=self.as_is)
            for fact, draft, stored in zip(facts, made, results, strict=True):
                self._count(fact, draft.scope.name, is_new=stored.is_new)
                if self.report.format == REPOSITORY:
                    self.sources_read.setdefault(draft.scope, set()).add(fact.source)
                    self.ids_read.add(stored.id)
                if fact.key:
                    self.ids_by_key[fact.key] = stored.id
            for link in (record for record in records if isinstance(record, Link)):
                self._relate(link)

    def stale_memories(self) -> list[StaleMemory]:
        """Return the memories that came only from these files and are no longer in them.

        They stay, since another branch may still have them.
        """
        found = []
        for scope, sources in self.sources_read.items():
            from_files = Provenance.objects.filter(memory__scope=scope, source__in=among(sources)).values("memory")
            unread = scope.memories.filter(status=Status.ACTIVE, pk__in=from_files).exclude(id__in=among(self.ids_read))
            # A file that was also read by itself, or with its folder, is known by the end of its path too.
            names = {source.split("/", depth)[-1] for source in sources for depth in range(source.count("/") + 1)}
            found += [
                StaleMemory(memory.id, memory.content)
                for memory in unread.order_by("row").prefetch_related("provenance")
                if all(origin.source in names for origin in memory.provenance.all())
            ]
        return found[:MAX_LISTED]

    def _clean_facts(self, record: Record) -> Iterator[Fact]:
        priority.yield_to_callers()
        try:
            if isinstance(record, Skipped):
                self._skip(record)
            elif isinstance(record, Slice) and not record.by_user:
                # Old answers hold drafts and general advice, which read just like facts about the project.
                self._skip(Skipped("an assistant's turn", record.where))
            elif isinstance(record, Slice):
                yield from map(_cleaned, self._extracted(record))
            elif isinstance(record, Fact):
                yield _cleaned(replace(record, content=self._redacted(record.content, "content", MAX_MEMORY_BYTES)))
        except InvalidInput as error:
            self._skip(Skipped(str(error), getattr(record, "where", ""), problem=True))

    def _redacted(self, text: str, name: str, max_bytes: int) -> str:
        return (clean_text if self.report.dry_run else admitted_text)(text, field=name, max_bytes=max_bytes)

    def _extracted(self, turn: Slice) -> Iterator[Fact]:
        extraction = slices.extraction_of(self._redacted(turn.text, "text", MAX_SLICE_BYTES))
        if not extraction.statements:
            self._skip(Skipped(extraction.reason, turn.where))
        for statement in extraction.statements:
            yield Fact(
                statement.content,
                turn.source,
                statement.type,
                scope=GLOBAL if is_about_user(statement.content) else "",
                folder=turn.folder,
                said_at=turn.said_at,
                by_user=statement.by_user,
                is_dated_by_file=turn.is_dated_by_file,
            )

    def _place(self, fact: Fact) -> _Place:
        scope = self.scope or fact.scope
        if scope or not fact.folder or repository_at(fact.folder):
            return _Place(fact.folder or self.caller.folder, scope)
        # The folder is gone, or was on another machine; its name is all that is left of the project.
        return _Place("", scope_named_after(fact.folder))

    def _scope_at(self, place: _Place) -> Scope:
        return scope_for_writing(replace(self.caller, folder=place.folder), place.scope)

    def _draft(self, fact: Fact, scope: Scope) -> drafts.Draft:
        said_at = min(fact.said_at or self.started_at, self.started_at)
        origin = Origin.of(self.caller, fact.source, said_at, self.report.format, by_user=fact.by_user)
        status = Status.SUPERSEDED if fact.superseded else Status.ACTIVE
        is_dated = fact.said_at is not None and not fact.is_dated_by_file
        kind = fact.type or MemoryType.FACT
        return drafts.Draft(fact.content, kind, scope, origin, fact.attributes, status, has_own_date=is_dated)

    def _preview(self, facts: list[Fact]) -> None:
        places = dict.fromkeys(map(self._place, facts))
        names = {place: view_for(replace(self.caller, folder=place.folder), place.scope).name for place in places}
        keys = [(names[self._place(fact)], fingerprint(fact.content)) for fact in facts]
        stored = Memory.objects.filter(fingerprint__in=[key[1] for key in keys])
        self.previewed.update(stored.values_list("scope__name", "fingerprint"))
        for fact, key in zip(facts, keys, strict=True):
            self._count(fact, key[0], is_new=key not in self.previewed)
            self.previewed.add(key)

    def _relate(self, link: Link) -> None:
        start, end = self.ids_by_key.get(link.from_key, ""), self.ids_by_key.get(link.to_key, "")
        try:
            linking.import_link(caller=self.caller, from_id=start, to_id=end, relation=link.relation)
        except HelixError:
            self._skip(Skipped("a relation whose two ends are not both stored in one scope", ""))

    def _count(self, fact: Fact, scope: str, *, is_new: bool) -> None:
        report = self.report
        if is_new:
            report.added += 1
        else:
            report.already_known += 1
        if scope not in report.scopes:
            report.scopes.append(scope)
        if is_new and len(report.preview) < MAX_LISTED:
            report.preview.append(Preview(fact.content, fact.type or "", scope))

    def _skip(self, skipped: Skipped) -> None:
        if not skipped.problem:
            self.report.skipped[skipped.reason] = self.report.skipped.get(skipped.reason, 0) + 1
            return
        self.report.problem_count += 1
        if len(self.report.problems) < MAX_LISTED:
            self.report.problems.append(storable(f"{skipped.where}: {skipped.reason}"))


def _cleaned(fact: Fact) -> Fact:
    return replace(
        fact,
        type=fact.type or _inferred_type(fact.content, is_rule=fact.is_rule),
        source=clean_label(fact.source, field="source"),
        scope=fact.scope and parse_scope(fact.scope),
        attributes=clean_attributes(fact.attributes),
    )


def _inferred_type(content: str, *, is_rule: bool) -> MemoryType:
    kind = infer_type(content)
    return MemoryType.CONVENTION if is_rule and kind == MemoryType.FACT else kind
