"""Turns text into memories, and reconciles new memories with old ones."""
