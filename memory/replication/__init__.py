"""Checks and merges the revisions of other replicas."""
