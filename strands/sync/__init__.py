"""Sync through storage that need not be trusted. docs/sync.md has the protocol."""
