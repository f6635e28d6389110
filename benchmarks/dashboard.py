"""Times the dashboard in Chromium, on a store of 100,000 memories."""

import gzip
import statistics
from typing import Any

from benchmarks import stores
from benchmarks.figures import Figure
from tests.support import browser as chromium

SIZE = 100_000
LOADS = 5
TAB_START_MS = 1000  # A new profile's processes are still starting, and would compete with the page for the CPU.
ROW = "ul[aria-label=Memories] li"
# Timed inside the page, from the start of navigation, so that the driver's own delays do not count.
_WHEN_ROWS_ARE_PAINTED = f"""
window.painted = new Promise((resolve, reject) => {{
  setTimeout(reject, 60000, new Error("no rows appeared"));
  const look = () => requestAnimationFrame(document.querySelector("{ROW}") ? () => resolve(performance.now()) : look);
  look();
}});
"""


def run() -> list[Figure]:
    with stores.running(SIZE) as helix, chromium.launched() as browser:
        loads = [_first_page(browser, helix) for _ in range(LOADS)]
    return [
        Figure(
            f"First page usable at {SIZE:,} memories, median",
            statistics.median(ms for ms, _ in loads),
            "ms",
            at_most=1000,
        ),
        Figure("JavaScript of the first page, gzipped", max(size for _, size in loads) / 1000, "KB", at_most=250),
    ]


def _first_page(browser: Any, helix: Any) -> tuple[float, int]:
    """Load the first page with an empty cache; return the milliseconds to painted rows and the bytes of script."""
    with chromium.signed_in(browser, helix) as context:
        page = context.new_page()
        responses: list[Any] = []
        page.on("response", lambda response: responses.append(response))
        page.add_init_script(_WHEN_ROWS_ARE_PAINTED)
        page.wait_for_timeout(TAB_START_MS)
        page.goto("/", wait_until="commit")
        painted = page.evaluate("window.painted")
        scripts = [response.body() for response in responses if response.url.endswith(".js")]
        return painted, sum(len(gzip.compress(script)) for script in scripts)
