"""Keeps the log of revisions, and derives the current state from it."""
