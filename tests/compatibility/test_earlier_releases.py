"""Whatever a release has written, every later one opens whole. `write_fixture.py` makes the folders."""

import json
import shutil
from pathlib import Path

import pytest

from helix_sdk import Helix, HelixError
from tests.compatibility import contents

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("releases/*/expected.json"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_bytes())


def check_memory(helix, expected):
    helix.wait()
    assert contents.memories(helix) == expected["memories"]
    assert contents.remotes(helix) == expected["remotes"]
    assert contents.history(helix)[: len(expected["history"])] == expected["history"]
    assert helix.api("GET", "/history/verify") == {"first_broken_version": None}
    assert helix.api("GET", "/review")["conflict_count"] == 1

    shop = {"scope": "project:shop"}
    found = helix.tool("memory_search", query="why that database for payments?", **shop)
    assert ("Postgres" in found["memories"][0]["content"], found.get("notice")) == (True, None)
    [procedure] = helix.tool("memory_how", situation="release the shop", **shop)["procedures"]
    assert procedure["steps"] == ["Tag it", "Push the tag"]
    helix.tool("memory_note", text="The store still takes writes", **shop)


def check_going_back(helix, expected):
    """To just before the purge, which stays in force."""
    [purge] = [entry["version"] for entry in expected["history"] if entry["action"] == "purge"]
    helix.run("rollback", purge - 1, "--yes")
    active = {memory["id"] for memory in helix.api("GET", "/memories", scope="*")["memories"]}
    assert active == {id for id, memory in expected["memories"].items() if memory["status"] == "active"}


def test_its_store_opens_whole(new_helix, release, expected):
    helix = new_helix()
    for path in (helix.home.store, helix.home.key):
        shutil.copyfile(release / path.name, path)
    check_memory(helix.start(), expected)

    assert contents.settings(helix) == expected["settings"]
    [learned] = helix.api("GET", "/memories", scope=contents.QUEUED_SCOPE, only_scope=True)["memories"]
    assert "Kafka for order events" in learned["content"]
    assert helix.json("verify", release / "memory.dna")["author"]["is_own"]
    reader = Helix(url=helix.url, token=expected["token"], folder="")
    assert reader.list(scope="project:shop")["memories"]
    for refused in (lambda: reader.list(scope="project:blog"), lambda: reader.note("No", scope="project:shop")):
        with pytest.raises(HelixError) as raised:
            refused()
        assert raised.value.code == "forbidden"
    check_going_back(helix, expected)


def test_its_strand_imports_whole(new_helix, release, expected):
    helix = new_helix(HELIX_JUDGE_MODEL="false", HELIX_ARCHIVE_FADED="false")
    file = release / "memory.dna"
    helix.run("import", file, "--trust", expected["author"], HELIX_STRAND_PASSPHRASE=contents.PASSPHRASE)
    check_memory(helix, expected)
    check_going_back(helix, expected)
