"""The daemon words its advice for the terminal, and the dashboard names its own way instead."""

import ast
import json
import re
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
REWORDINGS = json.loads((ROOT / "frontend/src/ui/advice.json").read_text(encoding="utf-8"))
# The dashboard cannot do these: they start, stop or open the daemon, or are about another home.
ONLY_IN_A_TERMINAL = re.compile(
    r"helix (stop|unlock|recover|repair|backups restore|status|token|team readmit|disconnect)"
    r"|--(port|stdio|force-reinstall)"
)
# No page shows the messages of these.
UNSEEN = re.compile(r"helix_site/cli|mcp_bridge/(shim|hooks)|memory/(work|redaction|extraction)")
ADVICE = re.compile(r"(?<=[`:] |.`)helix [a-z][a-z ]*|(?<=^`)helix [a-z][a-z ]*|(?<= )--[a-z-]+")


def sentences(node):
    """Every text that reads as a sentence, less the docstrings, with X for what is filled in."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in node.values)
    elif isinstance(node, ast.Constant):
        yield str(node.value)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from sentences(child)


def test_no_message_sends_a_browser_to_the_terminal_for_what_a_page_can_do():
    left, used = [], set()
    for package in ("memory", "strands", "mcp_bridge", "helix_site"):
        for path in (ROOT / package).rglob("*.py"):
            if UNSEEN.match(path.relative_to(ROOT).as_posix()):
                continue
            for text in sentences(ast.parse(path.read_text(encoding="utf-8"))):
                if not (ADVICE.search(text) and re.search(r"\w\.( |$)|`|: helix", text)):
                    continue
                shown = text
                for pattern, advice in REWORDINGS:
                    shown, count = re.subn(pattern, advice, shown)
                    used |= {pattern} if count else set()
                left += [shown for found in ADVICE.findall(shown) if not ONLY_IN_A_TERMINAL.match(found)]
    assert len(used) > 40
    assert not left, "These need a row in frontend/src/ui/advice.json:\n" + "\n".join(left)


def test_an_error_links_to_the_page_that_helps(dashboard):
    dashboard.expect_failed_requests("400")
    page = dashboard.open("/strands", tab="sync")
    dashboard.button("New channel").click()
    page.get_by_label("Place").fill(str(dashboard.helix.home.path.parent))
    dashboard.button("Create").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose the scopes to share, or “Share everything”")

    dashboard.open("/strands", tab="keys")
    dashboard.button("Trust a key").click()
    page.get_by_label("Public key", exact=True).fill("a typo")
    dashboard.button("Trust").click()
    expect(page.get_by_role("alert").get_by_role("link")).to_have_attribute("href", "/strands?tab=keys")
    assert "`helix keys`" in dashboard.helix.run("keys", "trust", "a typo", check=False).stderr


def test_every_place_that_advice_names_exists(dashboard):
    places = {place for _, advice in REWORDINGS for place in re.findall(r"\[(.+?)\]", advice)} - {"Get started"}
    page = dashboard.open("/settings")
    for title, _, tab in sorted(place.partition(" › ") for place in places):
        link = page.get_by_role("navigation").get_by_role("link", name=title)
        expect(link).to_have_attribute("href", f"/{title.lower()}")
        if tab:
            link.click()
            expect(page.get_by_role("tab", name=tab, exact=True)).to_be_visible()
