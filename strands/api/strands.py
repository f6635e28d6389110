"""Serves the routes that export, verify, merge and import `.dna` files.

A file is named by its path on this machine, or by the id under which the daemon holds it for an hour.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from django.http import HttpRequest
from ninja import Field, Router, Schema

from memory.api.common import Several, TaskOut, caller_of
from memory.core.errors import InvalidInput
from memory.core.paths import chosen_path
from memory.history.diff import SHOWN
from memory.jobs import tasks
from memory.replication.replacement import Replacement
from strands import export, files, merge, opening, plain, restore
from strands.dna.manifest import Manifest
from strands.loading import MergeOutcome
from strands.selection import scopes_named

router = Router()


class ExportIn(Schema):
    path: str = Field("", description="Where to write it. Empty: the daemon holds it for download.")
    format: Literal["dna", "markdown", "jsonl"] = Field("dna", description="The plain ones need a `path`.")
    scopes: Several = Field([], description="Empty: everything, with the log.")
    passphrase: str = ""
    recipients: list[str] = Field([], description="Public keys.")
    history: bool = Field(True, description="For `dna`. The history has earlier wordings and forgotten memories.")


@dataclass(frozen=True)
class Exported:
    file: str  # The id to download, if no path was given.
    size: int
    memories: int
    manifest: Manifest | None


class FileIn(Schema):
    path: str = ""
    file: str = Field("", description="The id of an upload, in place of `path`.")

    def located(self) -> Path:
        if bool(self.path) == bool(self.file):
            raise InvalidInput("Give either `path` or `file`.", "See /api/v1/docs.")
        return files.held(self.file) if self.file else chosen_path(self.path)


class SourceIn(FileIn):
    passphrase: str = ""
    trust: str = Field("", description="The fingerprint of a new author, once the user has accepted it.")

    def source(self) -> opening.Source:
        return opening.Source(self.located(), self.passphrase, self.trust)


class PreviewIn(SourceIn):
    limit: int = Field(SHOWN, description="How many changes to list.")


class MergeIn(SourceIn):
    purges: merge.Purges = Field("refuse", description="What to do if the file would purge memories that are here.")
    previewed: str = Field("", description="A preview's `fingerprint`. If the merge would now differ, it is refused.")


class ImportIn(SourceIn):
    replace: bool = Field(False, description="Back up a store that has memories, then start it over.")
    previewed: str = Field("", description="A preview's `fingerprint`. If the store has changed since, it is refused.")


class ExportTask(TaskOut):
    result: Exported | None


class VerifyTask(TaskOut):
    result: opening.Inspection | None


class PreviewTask(TaskOut):
    result: merge.Preview | None


class MergeTask(TaskOut):
    result: MergeOutcome | None


class ImportTask(TaskOut):
    result: restore.Imported | None


class ReplacementTask(TaskOut):
    result: Replacement | None


@router.post("/export", response=ExportTask)
def start_export(request: HttpRequest, body: ExportIn) -> tasks.Task:
    caller = caller_of(request)
    if body.format != "dna" and not body.path:
        raise InvalidInput("A plain export needs a `path`.", "To download one, use /strands/plain.")
    file_id = "" if body.path else files.new_held(is_export=True)
    path = files.held(file_id) if file_id else files.export_path(body.path)

    def work(task: tasks.Task) -> Exported:
        if body.format != "dna":
            count = plain.write(path, body.format, scopes_named(caller, body.scopes) if body.scopes else None)
            return Exported("", path.stat().st_size, count, None)
        choices = body.dict(include={"scopes", "passphrase", "recipients", "history"})
        manifest = export.export(caller=caller, path=path, report_progress=task.report, **choices)
        return Exported(file_id, path.stat().st_size, manifest.counts.memories, manifest)

    return tasks.start("export", work)


@router.post("/verify", response=VerifyTask)
def start_verify(request: HttpRequest, body: FileIn) -> tasks.Task:
    """Verify a file, and report who signed it, whether they are trusted, and whether it needs a passphrase."""
    path = body.located()
    return tasks.start("verify", lambda task: opening.verify(path))


@router.post("/diff", response=PreviewTask)
def start_preview(request: HttpRequest, body: PreviewIn) -> tasks.Task:
    """Preview what a merge would change. It changes nothing, and needs no trust."""
    source = body.source()
    return tasks.start("diff", lambda task: merge.preview(source=source, limit=body.limit, report_progress=task.report))


@router.post("/merge", response=MergeTask)
def start_merge(request: HttpRequest, body: MergeIn) -> tasks.Task:
    caller, source, choices = caller_of(request), body.source(), body.dict(include={"purges", "previewed"})
    return tasks.start(
        "merge", lambda task: merge.merge(caller=caller, source=source, report_progress=task.report, **choices)
    )


@router.post("/import/preview", response=ReplacementTask)
def start_import_preview(request: HttpRequest, body: PreviewIn) -> tasks.Task:
    """Preview what replacing the store with a file would change. It changes nothing, and needs no trust."""
    source = body.source()
    return tasks.start(
        "diff", lambda task: restore.preview_file(source=source, limit=body.limit, report_progress=task.report)
    )


@router.post("/import", response=ImportTask)
def start_import(request: HttpRequest, body: ImportIn) -> tasks.Task:
    caller, source = caller_of(request), body.source()
    return tasks.start(
        "import",
        lambda task: restore.restore(
            caller=caller, source=source, replacing=body.replace, previewed=body.previewed, report_progress=task.report
        ),
    )
