import json
import os

import pytest

from memory.core.caller import owner
from memory.services import remember
from memory.services.ingest import ingest
from tests.support.store import git, make_repository

LAST_YEAR = 1_700_000_000


@pytest.mark.parametrize("is_committed", [False, True])
def test_an_old_undated_file_does_not_correct_a_newer_fact(store, tmp_path, monkeypatch, is_committed):
    folder = make_repository(tmp_path / "notes")
    remember.remember(caller=owner(), text="Timeout is 90s", scope="project:notes")
    (path := folder / "notes.jsonl").write_text('{"content": "Timeout is 30s"}')
    if is_committed:
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{LAST_YEAR} +0000")
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Add notes")
    else:
        os.utime(path, (LAST_YEAR, LAST_YEAR))
    ingest(caller=owner(), path=path, scope="project:notes")
    store.drain()
    assert store.listed(scope="project:notes") == ["Timeout is 90s"]


def test_a_dated_value_can_change_back_but_a_second_run_adds_nothing(store, tmp_path):
    paths = []
    for month, value in enumerate(("30s", "90s", "30s"), 1):
        paths.append(tmp_path / f"{month}.jsonl")
        paths[-1].write_text(json.dumps({"content": f"Timeout is {value}", "said_at": f"2025-0{month}-01T00:00:00Z"}))
    for expected in (1, 0):
        for path in paths:
            assert ingest(caller=owner(), path=path).added == expected
            store.drain()
        assert store.listed() == ["Timeout is 30s"]
