"""Lists what the worker does on a schedule, for every app."""

from helix_site.daemon import idle
from mcp_bridge import agents
from mcp_bridge.activity import journal
from mcp_bridge.tools import receipts
from memory import worker
from memory.embedding import download, selection
from memory.index import cache
from memory.worker import Chore
from strands import files, monitor
from strands.sync import runner


def _warm_up() -> None:
    """Load the index and the model, so that the first question pays for neither."""
    cache.get()
    if selection.current().is_quick and not download.is_needed():
        selection.embed(["warm up"])


STORE_CHORES = (
    *worker.CHORES,
    Chore(receipts.drop_expired, every_seconds=600),
    Chore(agents.drop_long_gone, every_seconds=24 * 3600),
    Chore(journal.flush_gently, every_seconds=5),
    Chore(lambda: monitor.current().tick(), every_seconds=30),
    Chore(lambda: monitor.current().check_if_in_doubt(), every_seconds=worker.IDLE_SECONDS),
    Chore(files.drop_stale, every_seconds=600),
    Chore(runner.start_if_due, every_seconds=20),
)
PROCESS_CHORES = (
    Chore(_warm_up, every_seconds=float("inf")),
    Chore(idle.release_memory_if_idle, every_seconds=idle.CHECK_SECONDS),
)
