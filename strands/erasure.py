"""After a purge: erases the copies that this app keeps."""

from strands import backups, files
from strands.sync import rounds


def on_purged(ids: list[str], **_: object) -> list[str]:
    """Returns where copies remain."""
    files.drop_exports()
    return [*backups.erase(ids), *rounds.rewrite_own_files()]
