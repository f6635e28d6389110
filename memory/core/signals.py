"""Defines the signals that the apps above this one receive.

They hold no memory text. Apart from `erasing` and those that ask a question, they are sent after the commit.
"""

from django.dispatch import Signal

archiving = Signal()  # A receiver returns the uids of scopes that are also used where this store cannot see.
committed = Signal()  # version: int, action: str, actor: str
erasing = Signal()  # ids: list[str]. In the transaction, while their revisions can still be read.
naming_devices = Signal()  # A receiver returns whose each device is that it knows, with no name for the user's own.
progressed = Signal()  # Background work moved on; `memory.diagnostics.health.report` has the figures.
previewing_purge = Signal()  # ids: list[str]. A receiver returns a sentence for each kind of copy that would go.
purged = Signal()  # ids: list[str]
recalled = Signal()  # caller: Caller, ids: list[str]
scope_renamed = Signal()  # old: str, new: str. By another member of the team.
