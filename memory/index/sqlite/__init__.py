"""Implements the indexes in SQLite."""
