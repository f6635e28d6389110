"""Records which scopes may hear of a purge, and erases the copies that this app keeps."""

from memory.core.phrasing import counted
from strands import backups, files, selection
from strands.models import Channel
from strands.sync import runner


def on_erasing(ids: list[str], **_: object) -> None:
    selection.record_purged_scopes(ids)


def on_previewing(ids: list[str], **_: object) -> list[str]:
    """Say what `on_purged` would erase."""
    lines = []
    if names := [f"`{backup.name}`" for backup in backups.holding(ids)]:
        lines.append(
            f"{counted(len(names), 'backup')} with a copy, deleted whole: {', '.join(names)}. "
            "A fresh backup is made instead."
        )
    if exports := files.exports():
        lines.append(f"{counted(len(exports), 'export')} that Helix still holds for download.")
    if channels := Channel.objects.order_by("name").values_list("name", flat=True):
        lines.append(
            f"The copies in this device's sync files ({', '.join(channels)}), "
            "and on each device that it is shared with, at its next sync."
        )
    return lines


def on_purged(ids: list[str], **_: object) -> list[str]:
    """Erase purged memories from exports, backups and sync files, and return where copies remain."""
    exports = [f"{path} could not be deleted, and may hold it. Delete it." for path in files.drop_exports()]
    return [*exports, *backups.erase(ids), *runner.rewrite_own_files()]
