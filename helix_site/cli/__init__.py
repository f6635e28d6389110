"""Implements the `helix` command."""
