"""Measures Helix against its targets for quality, speed and durability."""
