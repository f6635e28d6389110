"""Weighs each new or reworded memory against its neighbours: folds repeats, retires what it corrects, flags doubts."""

from memory.learning.consolidation.jobs import JOB, consider, consider_new, is_ready, process_queued

__all__ = ["JOB", "consider", "consider_new", "is_ready", "process_queued"]
