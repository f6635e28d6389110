from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.core.limits import MAX_MEMORY_BYTES
from memory.importers import Fact, open_source
from memory.importers.markdown.blocks import parse
from memory.importers.markdown.passages import passages_of
from memory.importers.splitting import split


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "notes.md"
        path.write_text(dedent(text), encoding="utf-8")
        return [record for record in open_source(path) if isinstance(record, Fact)]

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "# CLAUDE.md\n## Tests\n- Run them with\n  `make test`\n### Browser\n- **Never** sleep",
            ["Tests: Run them with `make test`", "Tests > Browser: Never sleep"],
            id="a bullet keeps its headings",
        ),
        pytest.param(
            "# Ledger\n## Storage\nRows are never deleted.",
            ["Ledger > Storage: Rows are never deleted."],
            id="a title that names the subject is kept",
        ),
        pytest.param(
            "Never do these in a request:\n\n- open a socket to another service without a timeout\n- sleep",
            [
                "Never do these in a request: open a socket to another service without a timeout",
                "Never do these in a request: sleep",
            ],
            id="a bullet keeps its lead-in",
        ),
        pytest.param(
            "We support:\n- Linux\n- macOS", ["We support:\n- Linux\n- macOS"], id="fragments stay with their lead-in"
        ),
        pytest.param(
            "- Pin versions\n- Exception: type stubs\n- Sign tags",
            ["Pin versions\nException: type stubs", "Sign tags"],
            id="an exception stays with its rule",
        ),
        pytest.param(
            "## Data\nSeed it like this:\n\n```sh\n# not a heading\n\n- make seed\n```",
            ["Data: Seed it like this:\n```sh\n# not a heading\n\n- make seed\n```"],
            id="code stays whole with its introduction",
        ),
        pytest.param(
            "## Ports\n| Service | Port |\n|---|---|\n| api | 8080 |\n| mail | |",
            ["Ports: Service: api; Port: 8080", "Ports: Service: mail"],
            id="a row keeps its column names",
        ),
        pytest.param(
            "We use pnpm\nCI runs on Buildkite\n• Tabs, not spaces",
            ["We use pnpm", "CI runs on Buildkite", "Tabs, not spaces"],
            id="plain text has one note a line",
        ),
        pytest.param(
            "pnpm is the package manager of every service that is on\nNode or Bun.",
            ["pnpm is the package manager of every service that is on Node or Bun."],
            id="wrapped plain text is joined",
        ),
        pytest.param("## 队列\n支付服务使用\n消息队列", ["队列: 支付服务使用消息队列"], id="CJK joins without a space"),
        pytest.param(
            "## A\n<!-- old\nrule -->\n[![ci](a.svg)](b)\n\n- [Top](#top)\n- Lint src/**/*.py and __init__.py",
            ["A: Lint src/**/*.py and __init__.py"],
            id="comments, badges and contents go, and globs stay",
        ),
        pytest.param(
            '## Git\n<example type="invalid">\n# Flow\n1. Push to main\n2. Run away\n</example>\n'
            "<must>\n- Rebase\n</must>",
            ["Git: An example of what not to do:\n```\n# Flow\n1. Push to main\n2. Run away\n```", "Git: Rebase"],
            id="a bad example is not advice",
        ),
        pytest.param(
            "---\nglobs: **/*.ts\n---\n## Types\n- No any", ["Types (for **/*.ts): No any"], id="a rule keeps its globs"
        ),
        pytest.param('The reply is\n{"ok": true}', ["The reply is", '{"ok": true}'], id="a note may quote JSON"),
    ],
)
def test_each_memory_makes_sense_alone(read, text, expected):
    assert [fact.content for fact in read(text)] == expected


def test_steps_become_a_procedure_that_says_where_it_came_from(read):
    [fact] = read("---\nowner: me\n---\n## Releasing\n\n1. Bump the version\n2. Push a tag\n")
    assert (fact.type, fact.source, fact.where) == ("procedure", "notes.md", "notes.md:6")
    assert fact.attributes == {"trigger": "Releasing", "steps": ["Bump the version", "Push a tag"]}


def test_a_numbered_list_of_things_is_not_a_procedure(read):
    facts = read("## Values\n1. Clarity beats speed\n2. Users come first\n")
    assert [(fact.content, fact.type) for fact in facts] == [
        ("Values: Clarity beats speed", None),
        ("Values: Users come first", None),
    ]


def test_the_children_of_a_long_bullet_keep_their_parent(read):
    facts = read("- Workers\n" + "".join(f"  - queue {n} {'is drained nightly ' * 8}\n" for n in range(5)))
    assert [fact.content[:16] for fact in facts] == [f"Workers: queue {n}" for n in range(5)]


def test_an_oversized_block_is_split_between_lines_and_nothing_is_lost(read):
    lines = [f"value_{n} = 'é{n}'" for n in range(4000)]
    facts = read("## Table\n```\n" + "\n".join(lines) + "\n```\n")
    assert all(len(fact.content.encode()) < MAX_MEMORY_BYTES and fact.content.startswith("Table:") for fact in facts)
    assert [line for fact in facts for line in fact.content.split("\n") if line.startswith("value")] == lines


def test_a_file_read_in_stretches_keeps_its_heading_and_line_numbers(read):
    facts = read("## Log\n\n" + "".join(f"Entry {n} {'x' * 500}\n\n" for n in range(600)))
    assert len(facts) == 600
    assert (facts[-1].content[:14], facts[-1].where) == ("Log: Entry 599", "notes.md:1201")


def test_a_private_key_is_not_cut_in_two_before_redaction_sees_it():
    key = "-----BEGIN FAKE KEY-----\n" + "AAAA\n" * 60 + "-----END FAKE KEY-----"
    assert key in list(split("word " * 160 + key, 1000))


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(["- ", "1. ", "  ", "\n", "\n\n", "# ", "```", "> ", "a|b\n-|-\n", "x:", "Why: y. "])))
def test_any_markdown_gives_passages_that_are_not_blank(pieces):
    assert all(passage.text.strip() for passage in passages_of(parse("".join(pieces).split("\n"))))
