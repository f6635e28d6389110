"""What the first release imported from files becomes references, with nothing lost."""

import shutil
from pathlib import Path

from tests.compatibility import documents
from tests.compatibility.documents import EDIT, EDITED, QUEUED, RULES, SAID_TOO

FIXTURE = Path(__file__).parent / "releases" / "0.1.0" / "documents"


def test_a_passage_purged_before_its_file_was_followed_does_not_come_back_unasked(new_helix, tmp_path):
    helix, shop = new_helix(), documents.make_shop(tmp_path / "shop")
    shutil.copytree(FIXTURE, helix.home.path, dirs_exist_ok=True)
    helix.start().wait()
    batches = [each for each in helix.api("GET", "/history") if each["action"] == "ingest"]
    imports = [each for each in helix.api("GET", "/history", grouped=True) if each["part_of"]]
    assert 0 < len(imports) < len(batches)
    ids = {each["content"]: each["id"] for each in helix.api("GET", "/memories", scope="*")["memories"]}
    helix.api("POST", "/purge", {"ids": [ids["Squash before merging"]]})
    helix.tool("memory_list", folder=shop)
    helix.wait()
    assert "Squash" not in str(helix.tool("memory_list", folder=shop))


def test_its_passages_become_references_and_follow_their_files(new_helix, tmp_path):
    helix, shop = new_helix(), documents.make_shop(tmp_path / "shop")
    shutil.copytree(FIXTURE, helix.home.path, dirs_exist_ok=True)

    def stored():
        helix.wait()
        return {each["content"]: each for each in helix.api("GET", "/memories", scope="*")["memories"]}

    def follow():
        helix.tool("memory_search", query="anything", folder=shop)
        helix.wait()
        return {card["content"]: card["id"] for card in helix.tool("memory_list", folder=shop)["memories"]}

    helix.start()
    before = stored()
    assert {text for text, each in before.items() if not each["path"]} == {SAID_TOO, QUEUED}
    assert helix.api("GET", "/review")["conflict_count"] == helix.api("GET", "/status")["failed_jobs"] == 0
    assert not any(each["conflicts_with"] for each in before.values())

    now = follow()
    assert {*RULES, EDIT} - now.keys() == {EDITED}  # With the rule that was folded into its near twin.
    assert all(now[text] == each["id"] for text, each in before.items() if text != SAID_TOO)

    (shop / "AGENTS.md").write_text("- Timeout is 90s\n")
    (shop / "docs/cache.md").write_text("The cache holds a day of prices.\n")
    kept = {text for text in follow() if "Makefile" not in text and "make" not in text}
    assert kept == {"Timeout is 90s", "The cache holds a day of prices.", SAID_TOO, EDIT}
    assert [mark["memory"]["content"] for mark in helix.api("GET", "/review")["outdated"]] == [EDIT]
    assert helix.api("GET", "/history/verify") == {"first_broken_version": None}
    assert [check for check in helix.json("doctor", "--deep", check=False) if check["status"] == "failed"] == []
