"""Defines the signals that the apps above this one receive.

They hold no memory text, and all but `archiving` and `erasing` are sent after the commit.
"""

from django.dispatch import Signal

archiving = Signal()  # A receiver returns the uids of scopes that are also used where this store cannot see.
committed = Signal()  # version: int, action: str, actor: str
erasing = Signal()  # ids: list[str]. In the transaction, while their revisions can still be read.
progressed = Signal()  # Background work moved on; `memory.diagnostics.health.report` has the figures.
purged = Signal()  # ids: list[str]
recalled = Signal()  # caller: Caller, ids: list[str]
scope_renamed = Signal()  # old: str, new: str. By another member of the team.
