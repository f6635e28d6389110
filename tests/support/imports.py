"""Files of notes to import."""

import json

from memory.core.caller import owner
from memory.history.commits import current_version
from memory.services.ingest import ingest


def notes_file(folder, *texts):
    path = folder / "notes.jsonl"
    path.write_text("".join(f"{json.dumps({'content': text})}\n" for text in texts), encoding="utf-8")
    return path


def import_notes(folder, *texts):
    """Returns the import's first version."""
    first = current_version() + 1
    ingest(caller=owner(), path=notes_file(folder, *texts))
    return first
