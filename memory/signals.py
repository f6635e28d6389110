"""News for the apps above this one. Each is sent after its transaction commits, and holds no memory text."""

from django.dispatch import Signal

committed = Signal()  # version: int, action: str, actor: str
progressed = Signal()  # Background work moved on; `memory.health.report` has the figures.
purged = Signal()  # ids: list[str]
recalled = Signal()  # caller: Caller, ids: list[str]
