"""Records which scopes may hear of a purge, and erases the copies that this app keeps."""

from strands import backups, files, selection
from strands.sync import runner


def on_erasing(ids: list[str], **_: object) -> None:
    selection.record_purged_scopes(ids)


def on_purged(ids: list[str], **_: object) -> list[str]:
    """Erase purged memories from exports, backups and sync files, and return where copies remain."""
    exports = [f"{path} could not be deleted, and may hold it. Delete it." for path in files.drop_exports()]
    return [*exports, *backups.erase(ids), *runner.rewrite_own_files()]
