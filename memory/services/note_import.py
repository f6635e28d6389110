"""Stores the notes that an import finds: other tools' memories, and what the gate keeps of conversations."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.utils import timezone

from memory.core.caller import Caller
from memory.core.errors import HelixError, InvalidInput
from memory.core.fingerprints import fingerprint
from memory.core.limits import MAX_SLICE_BYTES
from memory.core.vocabulary import GLOBAL, MemoryType, Status
from memory.documents.cleaning import cleaned
from memory.extraction import is_about_user
from memory.history.commits import commit
from memory.history.state import Origin
from memory.importers import Fact, Link, Record, Skipped, Slice
from memory.jobs import priority
from memory.learning import drafts
from memory.models import Memory, Scope
from memory.scopes.names import scope_named_after
from memory.scopes.repository import repository_at
from memory.scopes.resolve import View, scope_for_writing, view_for
from memory.services import linking, slices
from memory.services.ingest_report import IngestReport
from memory.validation import admitted_text, clean_text


@dataclass(frozen=True)
class _Place:
    """Says where a fact goes, before that is resolved to a scope."""

    folder: str
    scope: str


@dataclass
class NoteImport:
    caller: Caller
    scope: str
    as_is: bool
    report: IngestReport
    format: str
    started_at: datetime = field(default_factory=timezone.now)
    ids_by_key: dict[str, str] = field(default_factory=dict)
    previewed: set[tuple[str, int]] = field(default_factory=set)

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
                self.report.count(fact, draft.scope.name, is_new=stored.is_new)
                if fact.key:
                    self.ids_by_key[fact.key] = stored.id
            for link in (record for record in records if isinstance(record, Link)):
                self._relate(link)

    def _clean_facts(self, record: Record) -> Iterator[Fact]:
        priority.yield_to_callers()
        try:
            if isinstance(record, Skipped):
                self.report.skip(record)
            elif isinstance(record, Slice) and not record.by_user:
                # Old answers hold drafts and general advice, which read just like facts about the project.
                self.report.skip(Skipped("an assistant's turn", record.where))
            elif isinstance(record, Slice):
                yield from (cleaned(fact, counts_secrets=False) for fact in self._extracted(record))
            elif isinstance(record, Fact):
                yield cleaned(record, counts_secrets=not self.report.dry_run)
        except InvalidInput as error:
            self.report.skip(Skipped(str(error), getattr(record, "where", ""), problem=True))

    def _extracted(self, turn: Slice) -> Iterator[Fact]:
        redacted = clean_text if self.report.dry_run else admitted_text
        extraction = slices.extraction_of(redacted(turn.text, field="text", max_bytes=MAX_SLICE_BYTES))
        if not extraction.statements:
            self.report.skip(Skipped(extraction.reason, turn.where))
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

    def scope_of_folder(self, folder: str) -> Scope:
        return self._scope_at(self._place_of(folder, self.scope))

    def view_of_folder(self, folder: str) -> View:
        return self._view_at(self._place_of(folder, self.scope))

    def _place(self, fact: Fact) -> _Place:
        return self._place_of(fact.folder, self.scope or fact.scope)

    def _place_of(self, folder: str, scope: str) -> _Place:
        if scope or not folder or repository_at(folder):
            return _Place(folder or self.caller.folder, scope)
        # The folder is gone, or was on another machine; its name is all that is left of the project.
        return _Place("", scope_named_after(folder))

    def _view_at(self, place: _Place) -> View:
        return view_for(replace(self.caller, folder=place.folder), place.scope)

    def _scope_at(self, place: _Place) -> Scope:
        return scope_for_writing(replace(self.caller, folder=place.folder), place.scope)

    def _draft(self, fact: Fact, scope: Scope) -> drafts.Draft:
        said_at = min(fact.said_at or self.started_at, self.started_at)
        origin = Origin.of(self.caller, fact.source, said_at, self.format, by_user=fact.by_user)
        status = Status.SUPERSEDED if fact.superseded else Status.ACTIVE
        is_dated = fact.said_at is not None and not fact.is_dated_by_file
        kind = fact.type or MemoryType.FACT
        return drafts.Draft(fact.content, kind, scope, origin, fact.attributes, status, has_own_date=is_dated)

    def _preview(self, facts: list[Fact]) -> None:
        places = dict.fromkeys(map(self._place, facts))
        names = {place: self._view_at(place).name for place in places}
        keys = [(names[self._place(fact)], fingerprint(fact.content)) for fact in facts]
        stored = Memory.objects.filter(fingerprint__in=[key[1] for key in keys])
        self.previewed.update(stored.values_list("scope__name", "fingerprint"))
        for fact, key in zip(facts, keys, strict=True):
            self.report.count(fact, key[0], is_new=key not in self.previewed)
            self.previewed.add(key)

    def _relate(self, link: Link) -> None:
        start, end = self.ids_by_key.get(link.from_key, ""), self.ids_by_key.get(link.to_key, "")
        try:
            linking.import_link(caller=self.caller, from_id=start, to_id=end, relation=link.relation)
        except HelixError:
            self.report.skip(Skipped("a relation whose two ends are not both stored in one scope", ""))
