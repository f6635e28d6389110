"""Readers for what `helix ingest` learns from. They turn files into records, and know nothing of the store."""

from memory.importers.detection import Part
from memory.importers.layout import document_named
from memory.importers.records import Document, Fact, Link, Record, Role, Skipped, Slice
from memory.importers.source import REPOSITORY, Source, open_source

__all__ = [
    "REPOSITORY",
    "Document",
    "Fact",
    "Link",
    "Part",
    "Record",
    "Role",
    "Skipped",
    "Slice",
    "Source",
    "document_named",
    "open_source",
]
