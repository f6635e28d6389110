"""The manual names every command, tool and setting, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from helix_site.cli.main import app
from mcp_bridge.tools.catalog import TOOLS
from memory.options import Options

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("docs/cli.md", [f"helix {name}" for name in get_command(app).commands]),
        ("docs/tools.md", list(TOOLS)),
        ("docs/settings.md", list(Options.model_fields)),
        ("README.md", [f"docs/{page.name}" for page in PAGES[1:]]),
    ],
    ids=["commands", "tools", "settings", "pages"],
)
def test_nothing_is_left_out(page, names):
    assert [name for name in names if not re.search(rf"\b{name}\b", read(ROOT / page))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
