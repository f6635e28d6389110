"""The manual names every command, tool and setting, shows none that does not exist, and its links lead somewhere."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from helix_site.cli.main import app
from mcp_bridge.tools.catalog import TOOLS
from memory.core.options import Options

ROOT = Path(__file__).parents[1]
TOPICS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "SECURITY.md", *TOPICS]
CRYPTOGRAPHIC_LABELS = ("stream", "snapshot", r"roster\n")  # The formats spell them like commands.


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("docs/cli.md", [f"helix {name}" for name in get_command(app).commands]),
        ("docs/tools.md", list(TOOLS)),
        ("docs/settings.md", list(Options.model_fields)),
        ("README.md", [f"docs/{page.name}" for page in TOPICS]),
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


def shown_commands(text):
    """The words after `helix`, in code spans and on the lines of shell blocks."""
    blocks = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    shown = re.findall(r"`helix ([^`]+)`", text) + re.findall(r"(?:^|[ (])helix ([^#)\n]+)", blocks, re.MULTILINE)
    return [each.split() for each in shown if each not in CRYPTOGRAPHIC_LABELS]


def unknown_words(words):
    command, rest = get_command(app), list(words)
    while rest and hasattr(command, "commands") and rest[0][0].islower():
        if (name := rest.pop(0)) not in command.commands:
            return [name]
        command = command.commands[name]
    flags = {"--help", *(flag for each in command.params for flag in (*each.opts, *each.secondary_opts))}
    return [flag for flag in re.findall(r"--[a-z-]+", " ".join(rest)) if flag not in flags]


def test_every_command_that_is_shown_exists_with_its_flags():
    shown = [(page.name, words) for page in PAGES for words in shown_commands(read(page))]
    assert ("README.md", ["ingest", "."]) in shown
    assert [(page, words) for page, words in shown if unknown_words(words)] == []
