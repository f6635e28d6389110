"""Replays the conversations of an imported transcript, so that it teaches what live capture would have."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from django.utils import timezone

from memory.core.vocabulary import MemoryType, Status
from memory.importers import Fact, Record, Skipped, Slice
from memory.importers.steps import Prompt, Reply, Step
from memory.models import WorkEntry
from memory.scopes.repository import repository_at
from memory.services.note_import import NoteImport
from memory.work import entries, lessons
from memory.work.observer import Candidate, Finding, Notebook, Observer, Rule
from memory.work.troubleshooting import Fix, Setback


class Replay:
    """Stores hand-offs and lessons itself, and passes the user's lasting words on as records."""

    def __init__(self, importer: NoteImport) -> None:
        self._caller, self._report = importer.caller, importer.report
        self._scope_at, self._view_at = importer.scope_of_folder, importer.view_of_folder
        self._observer = Observer(Notebook())
        self._last: Step | None = None

    def records(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            yield from self._replay(record) if isinstance(record, Step) else [record]
        self._hand_off()

    def _replay(self, step: Step) -> Iterator[Record]:
        step = replace(step, conversation=step.conversation or step.where.rpartition(":")[0])
        if self._last and step.conversation != self._last.conversation:
            self._hand_off()
        folder = step.folder
        self._last = step = replace(step, folder=self._checkout(folder))
        findings = self._observer.see(step.event, checkout=step.folder, folder=folder)
        for finding in findings:
            yield from self._take(finding, step)
        if isinstance(step.event, Reply):
            yield Skipped("an assistant's turn", step.where)
        elif isinstance(step.event, Prompt) and not findings:
            yield Skipped("a prompt with nothing lasting in the user's own words", step.where)

    def _take(self, finding: Finding, step: Step) -> Iterator[Record]:
        match finding:
            case Candidate():
                yield Slice(
                    finding.text, step.agent, step.folder, step.said_at, True, step.where, step.is_dated_by_file
                )
            case Rule():
                yield Fact(
                    finding.content,
                    step.agent,
                    finding.type,
                    folder=step.folder,
                    said_at=step.said_at,
                    where=step.where,
                    is_dated_by_file=step.is_dated_by_file,
                )
            case Fix() if self._report.dry_run:
                self._count(lessons.text_of(finding), MemoryType.EPISODE, step, is_new=True)
            case Fix():
                if saved := lessons.learn(self._caller, finding, self._occasion(step)):
                    self._count(saved.content, MemoryType(saved.type), step, is_new=saved.is_new)
            case Setback() if not self._report.dry_run:
                lessons.retire(finding, self._view_at(step.folder), _time_of(step))

    def _hand_off(self) -> None:
        """End the conversation. A hand-off that it already has stays, unless the transcript has grown since."""
        step, notebook = self._last, self._observer.notebook
        self._observer, self._last = Observer(Notebook()), None
        if step is None or notebook.is_private or not notebook.progress.is_worth_handing_off:
            return
        earlier = (
            WorkEntry.objects.filter(kind=WorkEntry.Kind.HAND_OFF, conversation=_key(step)).order_by("said_at").last()
        )
        content = notebook.progress.hand_off(
            agent=step.agent, checkout=step.folder, branch=step.branch, at=_time_of(step)
        )
        if not self._report.dry_run and (
            earlier is None or (earlier.status == Status.ACTIVE and earlier.said_at < _time_of(step))
        ):
            entries.save_hand_off(notebook.progress, self._occasion(step))
        self._count(content, MemoryType.EPISODE, step, is_new=earlier is None)

    def _checkout(self, folder: str) -> str:
        """Return the top of a folder's checkout. If that is gone, it is where the conversation started."""
        if repository := repository_at(folder or self._caller.folder):
            return str(repository.top)
        known = self._last.folder if self._last else ""
        return known if known and folder.replace("\\", "/").startswith(known.replace("\\", "/") + "/") else folder

    def _occasion(self, step: Step) -> entries.Occasion:
        return entries.Occasion(
            self._scope_at(step.folder), step.agent, _key(step), step.folder, step.branch, _time_of(step)
        )

    def _count(self, content: str, kind: MemoryType, step: Step, *, is_new: bool) -> None:
        self._report.count(Fact(content, step.agent, kind), self._view_at(step.folder).name, is_new=is_new)


def _key(step: Step) -> str:
    return entries.conversation_key(step.conversation)


def _time_of(step: Step) -> datetime:
    now = timezone.now()
    return min(step.said_at or now, now)
