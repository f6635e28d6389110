"""Imports a file or folder: documents become references that follow their files, and all else becomes notes."""

import os
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from memory.core.caller import Caller
from memory.core.paths import chosen_path
from memory.core.vocabulary import GLOBAL
from memory.documents.dating import dated
from memory.documents.importing import import_documents
from memory.documents.scanning import Request
from memory.history.commits import as_one_import, commit
from memory.importers import Skipped, Source, open_source
from memory.importers.detection import Part
from memory.importers.source import in_agent_home
from memory.models import Scope
from memory.scopes.names import parse_scope
from memory.scopes.repository import repository_at
from memory.scopes.resolve import scope_for_writing, view_for
from memory.services.ingest_report import IngestReport
from memory.services.note_import import NoteImport
from memory.services.replay import Replay

BATCH = 200  # Each commits on its own, so that other writers get turns.


@as_one_import()
def ingest(
    *,
    caller: Caller,
    path: Path,
    scope: str = "",
    dry_run: bool = False,
    as_is: bool = False,
    report_progress: Callable[[float], None] = lambda _: None,
) -> IngestReport:
    """Store what a file or folder says. Running it twice adds nothing. `scope` overrides the scopes that it names."""
    path = Path(os.path.normpath(chosen_path(str(path))))
    source, scope = open_source(path), scope and parse_scope(scope)
    if source.folder and repository_at(str(source.folder)):
        caller = replace(caller, folder=str(source.folder))
    report = IngestReport(source.format, dry_run)
    for skipped in source.found:
        if isinstance(skipped, Skipped):
            report.skip(skipped)

    parts = [part for part in source.found if isinstance(part, Part)]
    notes = Source([part for part in parts if not part.document])
    notes_share = sum(part.file.size for part in parts if not part.document) / (sum(p.file.size for p in parts) or 1)
    importer = NoteImport(caller, scope, as_is, report, notes.format)
    records = Replay(importer).records(dated(notes))
    while batch := list(islice(records, BATCH)):
        importer.take(batch)
        report_progress(notes.fraction * notes_share)

    if any(part.document for part in parts):
        # The rules in an agent's own folder hold for every project, wherever the command is run.
        home = _scope_of_documents(caller, scope or (GLOBAL if in_agent_home(path) else ""), dry_run=dry_run)
        request = Request(
            caller,
            source,
            on_passage=lambda passage, is_new: report.count(passage.fact, home.name, is_new=is_new),
            on_skip=report.skip,
            on_batch=lambda: report_progress(min(notes_share + source.fraction, 1)),
            dry_run=dry_run,
            as_is=as_is,
        )
        report.note_archived(import_documents(home, path, request))
    return report


def _scope_of_documents(caller: Caller, scope: str, *, dry_run: bool) -> Scope:
    if not dry_run:
        with commit(actor=caller.agent, action="ingest"):
            return scope_for_writing(caller, scope)
    view = view_for(caller, scope)
    # A preview creates nothing, so a new project is stood in for by a scope that holds no memory.
    return next((each for each in view.scopes.values() if each.name == view.name), Scope(pk=0, name=view.name))
