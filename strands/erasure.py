"""Around a purge: notes who may hear of it, and erases the copies that this app keeps."""

from strands import backups, files, selection
from strands.sync import rounds


def on_erasing(ids: list[str], **_: object) -> None:
    selection.note_burials(ids)


def on_purged(ids: list[str], **_: object) -> list[str]:
    """Returns where copies remain."""
    files.drop_exports()
    return [*backups.erase(ids), *rounds.rewrite_own_files()]
