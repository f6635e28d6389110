"""Syncs through storage that need not be trusted."""
