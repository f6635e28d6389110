"""Learns from an agent's work: hand-offs, lessons from failures, and the user's corrections."""
