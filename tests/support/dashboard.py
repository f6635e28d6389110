"""One browser tab on a real daemon, with a scope of its own to work in."""

import re
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "frontend" / "node_modules" / "axe-core" / "axe.min.js"


class Dashboard:
    def __init__(self, context, helix, scope):
        self.helix, self.scope = helix, scope
        self.page = context.new_page()
        self._origin = helix.url
        self._faults, self._expected = [], []
        self.page.on("console", self._check_message)
        self.page.on("pageerror", lambda error: self._faults.append(str(error)))
        self.page.on("request", self._check_address)

    def open(self, path, **query):
        self.page.goto(f"{path}?{urlencode(query)}" if query else path)
        return self.page

    def open_memories(self, **query):
        return self.open("/memories", scope=self.scope, **query)

    def note(self, text, *, agent="claude-code", **arguments):
        return self.helix.tool("memory_note", agent=agent, text=text, **{"scope": self.scope, **arguments})["id"]

    def stored(self, memory_id):
        return self.helix.api("GET", f"/memories/{memory_id}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def pick(self, picker, option, within=None):
        (within or self.page).get_by_role("button", name=re.compile(f"^{picker}(:|$)")).click()
        self.page.get_by_role("option", name=option).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    @property
    def rows(self):
        return self.page.get_by_role("list", name="Memories").get_by_role("listitem")

    @property
    def panel(self):
        return self.page.get_by_role("complementary", name="Memory details")

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    def expect_failed_requests(self, pattern):
        """Chromium logs every refused request as a console error, even one that the page handles."""
        self._expected.append(pattern)

    def faults(self):
        return [fault for fault in self._faults if not any(re.search(pattern, fault) for pattern in self._expected)]

    def check_accessibility(self):
        """No serious axe finding in either theme, and nothing wider than a 400 px window."""
        page, size = self.page, self.page.viewport_size
        page.evaluate(AXE.read_text(encoding="utf-8"))
        # A toast that is fading has no settled contrast.
        page.evaluate("document.querySelectorAll('[data-sonner-toaster]').forEach((toasts) => (toasts.hidden = true))")
        for theme, viewport in (("dark", {"width": 400, "height": 800}), ("light", size)):
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size(viewport)
            violations = page.evaluate("axe.run({resultTypes: ['violations']}).then((found) => found.violations)")
            serious = [each for each in violations if each["impact"] in ("serious", "critical")]
            assert [(theme, each["id"], each["nodes"][0]["html"]) for each in serious] == []
            assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        page.evaluate("document.querySelectorAll('[data-sonner-toaster]').forEach((toasts) => (toasts.hidden = false))")

    def _check_message(self, message):
        if message.type == "error":
            self._faults.append(f"{message.text} {urlsplit(message.location['url']).path}")

    def _check_address(self, request):
        if not request.url.startswith((f"{self._origin}/", "data:", "blob:")):
            self._faults.append(f"a request left the daemon: {request.url}")
