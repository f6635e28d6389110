"""Compares each new or reworded memory with its neighbours, to fold duplicates, supersede and flag conflicts."""

from memory.learning.consolidation.jobs import JOB, enqueue, enqueue_new, is_ready, process_queued

__all__ = ["JOB", "enqueue", "enqueue_new", "is_ready", "process_queued"]
