"""Stores the settings that the owner can change."""
