"""Readers for what `helix ingest` learns from. They turn files into records, and know nothing of the store."""

from memory.importers.records import Fact, Link, Record, Skipped, Slice
from memory.importers.source import Source, open_source

__all__ = ["Fact", "Link", "Record", "Skipped", "Slice", "Source", "open_source"]
