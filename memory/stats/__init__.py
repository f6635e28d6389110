"""Counts how memories are used and what Helix drops."""
