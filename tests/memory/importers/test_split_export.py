import json
import zipfile

import pytest

from memory.core.errors import InvalidInput
from memory.importers import Fact, Skipped, Slice, open_source

NOTES = "---\nname: billing\nsources: [chat]\n---\n\n- [stated] moves to Postgres in March\n"
FILES = [{"path": "/areas/billing.md", "content": NOTES, "updated_at": "2026-09-11T08:28:30Z"}, {"content": " "}, 7]
CATEGORIES = ["conversations", "conversations", "memories", "light_metadata"]


def archive(path, name, value):
    with zipfile.ZipFile(path, "w") as packed:
        packed.writestr(name, json.dumps(value))
    return path


@pytest.fixture
def manifest(tmp_path):
    path = tmp_path / "manifest-1.json"
    links = [{"category": category, "export_url": "https://export.test/1"} for category in CATEGORIES]
    path.write_text(json.dumps({"data_files": links}, indent=2))
    return path


@pytest.fixture
def downloaded(tmp_path):
    for number, text in enumerate(["We use pnpm.", "We deploy on Mondays."]):
        chats = [{"chat_messages": [{"sender": "human", "text": text}]}]
        archive(tmp_path / f"conversations-00{number}.zip", "conversations.json", chats)
    archive(tmp_path / "light_metadata-000.zip", "users.json", [{"content": "Never read"}])
    return archive(tmp_path / "memories-000.zip", "memories/account.json", {"memory_files": FILES})


def test_memory_files_are_read_with_their_subject_and_date(downloaded):
    [fact] = open_source(downloaded)
    assert (fact.content, fact.said_at.month, fact.by_user) == ("billing: moves to Postgres in March", 9, False)


@pytest.mark.parametrize("names_folder", [True, False])
def test_the_manifest_or_its_folder_brings_every_part(manifest, downloaded, names_folder):
    source = open_source(manifest.parent if names_folder else manifest)
    assert (source.format, [type(record) for record in source]) == ("Claude export", [Slice, Slice, Fact])


def test_a_manifest_alone_says_what_to_download(manifest):
    with pytest.raises(InvalidInput, match="only lists the parts"):
        open_source(manifest)


def test_a_part_that_was_not_downloaded_is_named(manifest, downloaded):
    (manifest.parent / "conversations-001.zip").unlink()
    [problem] = [record for record in open_source(manifest) if isinstance(record, Skipped)]
    assert problem.problem
    assert "conversations is missing" in problem.reason
