import json
from datetime import UTC, datetime

import pytest

from memory.importers import Fact, Link, open_source

ENTITIES = [
    {"type": "entity", "name": "Billing", "entityType": "service", "observations": ["Runs nightly"]},
    {"type": "entity", "name": "Ledger", "entityType": "database", "observations": []},
]
RELATIONS = [
    {"type": "relation", "from": "Billing", "to": "Ledger", "relationType": "dependsOn"},
    {"type": "relation", "from": "Billing", "to": "Nobody", "relationType": "owned by"},
]


def graph(source):
    """The contents, and the links between them. A link that came before one of its facts raises KeyError."""
    contents, by_key, links = set(), {}, set()
    for record in source:
        if isinstance(record, Fact):
            contents.add(record.content)
            by_key[record.key] = record.content
        elif isinstance(record, Link):
            links.add((by_key[record.from_key], record.relation, by_key[record.to_key]))
    return contents, links


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(json.dumps(entry) for entry in RELATIONS + ENTITIES + ENTITIES),
        json.dumps({"entities": ENTITIES, "relations": RELATIONS}, indent=2),
    ],
    ids=["lines", "one object"],
)
def test_the_reference_servers_graph_keeps_observations_and_relations(tmp_path, text):
    (tmp_path / "memory.json").write_text(text)
    contents, links = graph(open_source(tmp_path / "memory.json"))
    assert contents == {
        "Billing (service)",
        "Ledger (database)",
        "Billing: Runs nightly",
        "Billing depends on Ledger",
        "Billing owned by Nobody",
    }
    assert links == {
        ("Billing: Runs nightly", "about", "Billing (service)"),
        ("Billing (service)", "depends_on", "Ledger (database)"),
    }


def test_mem0_rows_keep_the_time_of_their_last_change(tmp_path):
    row = {"id": "1", "memory": "Likes Rust", "created_at": "2024-01-01", "updated_at": "2025-03-14T00:00:00Z"}
    (tmp_path / "dump").write_text(json.dumps({"count": 1, "next": None, "results": [row]}))
    assert list(open_source(tmp_path / "dump")) == [
        Fact("Likes Rust", "mem0", said_at=datetime(2025, 3, 14, tzinfo=UTC), by_user=False, where="dump:1")
    ]


def test_basic_memory_notes_keep_facts_and_links_across_files(tmp_path):
    (tmp_path / "a.md").write_text(
        "---\ntitle: Billing\ntype: note\npermalink: billing\n---\n# Billing\n\nIt feeds the [[Main Ledger]].\n\n"
        "## Observations\n- [decision] Amounts are integers #money\n- [ ] Ask about tax\n\n"
        "## Relations\n- relates_to [[main-ledger]]\n"
    )
    (tmp_path / "b.md").write_text("---\ntitle: Main Ledger\ntype: note\npermalink: main-ledger\n---\n")
    contents, links = graph(open_source(tmp_path))
    assert contents == {
        "Billing (note)",
        "Main Ledger (note)",
        "Billing (decision): Amounts are integers #money",
        "Billing related to main-ledger",
        "Billing: It feeds the Main Ledger.",
    }
    assert ("Billing (note)", "related_to", "Main Ledger (note)") in links
