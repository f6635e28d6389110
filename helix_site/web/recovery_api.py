"""Serves routes that back up, restore or unlock the store as a whole."""

from django.conf import settings
from django.http import HttpRequest
from ninja import Field, Router, Schema

from helix_site.daemon import restoring, store
from helix_site.web.auth import Access
from memory.api.common import TaskOut
from memory.diagnostics import repair
from memory.history.diff import SHOWN
from memory.jobs import tasks
from strands import backups, recovery, restore
from strands.api.strands import ReplacementTask

router = Router(tags=["recovery"])


class BackupTask(TaskOut):
    result: backups.Backup | None


class RepairTask(TaskOut):
    result: repair.Repaired | None


class RecoverIn(Schema):
    code: str
    passphrase: str = Field("", description="The new one. Empty: the OS keychain, or else a file.")


@router.get("/backups", response=list[backups.Backup])
def list_backups(request: HttpRequest) -> list[backups.Backup]:
    """List the backups, newest first."""
    return backups.listed(settings.HELIX_HOME)


@router.post("/backups", response=BackupTask)
def start_backup(request: HttpRequest) -> tasks.Task:
    return tasks.start("backup", lambda task: backups.described(backups.back_up("manual")))


@router.post("/backups/{name}/preview", response=ReplacementTask)
def start_restore_preview(request: HttpRequest, name: str, limit: int = SHOWN) -> tasks.Task:
    """Preview what restoring a backup would do to the memories."""
    return tasks.start("diff", lambda task: restore.preview_backup(name=name, limit=limit))


@router.post("/backups/{name}/restore", response=BackupTask)
def start_restore(request: HttpRequest, name: str, previewed: str = "") -> tasks.Task:
    """Restore a backup.

    The result is the backup made of the store that it replaced. Sessions, settings and tokens go back too, but
    no agent gets back what was taken from it.
    With a preview's `fingerprint` as `previewed`, it is refused if the store has changed since.
    """
    return tasks.start("restore", lambda task: restoring.restore_backup(name, previewed=previewed))


@router.post("/mend", response=RepairTask)
def start_mending(request: HttpRequest) -> tasks.Task:
    """Fill gaps in the history and the memories from each other, as the second half of `helix repair`."""
    return tasks.start("mend", lambda task: repair.repair_history())


@router.post("/daemon/recover", response={204: None}, auth=Access(while_locked=True))
def recover(request: HttpRequest, body: RecoverIn) -> None:
    recovery.recover(settings.HELIX_HOME, code=body.code, passphrase=body.passphrase)
    store.unlock(body.passphrase)
