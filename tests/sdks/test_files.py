import sys
from pathlib import Path

import pytest

from helix_sdk import files


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(KeyError), files.written(path) as file:
        file.write(b"half")
        raise KeyError
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_on_windows_a_file_that_a_reader_holds_is_replaced_a_moment_later(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(), PermissionError()], Path.replace

    def replace_when_let_go(draft, path):
        if refusals:
            raise refusals.pop()
        replace(draft, path)

    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(Path, "replace", replace_when_let_go)
        with files.written(tmp_path / "file") as file:
            file.write(b"new")
    assert (tmp_path / "file").read_bytes() == b"new"
