"""Finds, ranks and formats memories for readers."""
