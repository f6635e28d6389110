import os
import subprocess
import sys
import zipfile
from datetime import date
from pathlib import Path

import pytest

from helix_sdk import Helix, HelixError
from tests.support.store import make_repository

SDK = Path(__file__).parents[2] / "sdks/python"


def test_the_ten_operations_work_in_the_folders_scope(shared_helix, tmp_path):
    with Helix("py-bot", home=shared_helix.home.path, folder=make_repository(tmp_path / "pysdk")) as helix:
        note = helix.note("The café service uses Memcached")["id"]
        written = helix.write("Memcached runs on port 11212", type="fact")
        assert helix.relate(note, written["ids"][0], "depends_on")["id"]
        helix.learn("releasing pysdk", ("tag, then push", "announce"))

        [found] = helix.search("café service", k=1)["memories"]
        assert (found["id"], found["scope"], found["source"]) == (note, "project:pysdk", "py-bot")
        assert helix.search("café service", as_of=date(2001, 1, 1))["memories"] == []
        assert "port 11212" in helix.context()
        assert len(helix.about("Memcached")["memories"]) == 2
        assert helix.how("release pysdk")["procedures"][0]["steps"] == ["tag, then push", "announce"]
        assert helix.list(limit=1)["next_cursor"]
        assert helix.forget(note) == {"removed": [note]}


def test_it_works_in_a_program_with_many_open_files(shared_helix):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
    held = [os.open(os.devnull, os.O_RDONLY) for _ in range(1100)]
    try:
        with Helix("py-busy", home=shared_helix.home.path) as helix:
            assert [helix.list(scope="project:pybusy") for _ in range(2)] == [{"memories": []}] * 2
    finally:
        for descriptor in held:
            os.close(descriptor)
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_a_token_brings_its_own_limits(shared_helix):
    scope = "project:pytoken"
    shared_helix.tool("memory_note", text="Builds run on Buildkite", scope=scope)
    token = shared_helix.run("token", "py-reader", "--read-only", "--only", scope).stdout
    reader = Helix(url=shared_helix.url, token=token, folder="")
    assert [memory["content"] for memory in reader.list()["memories"]] == ["Builds run on Buildkite"]
    for refused in (lambda: reader.note("Builds run on Jenkins"), lambda: reader.list(scope="global")):
        with pytest.raises(HelixError) as raised:
            refused()
        assert raised.value.code == "forbidden"


@pytest.mark.parametrize("options", [{"agent": " "}, {"token": "hx_x"}, {"url": "http://127.0.0.1:1"}])
def test_it_never_falls_back_to_the_owners_rights(options):
    with pytest.raises(HelixError) as raised:
        Helix(**options)
    assert raised.value.code == "invalid"


def test_the_example_runs_from_the_sdks_own_wheel_without_the_daemons_packages(shared_helix, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=SDK, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    assert "helix_sdk/py.typed" in zipfile.ZipFile(wheel).namelist()
    # -S hides site-packages.
    example = [sys.executable, "-S", SDK / "examples/remember.py"]
    output = subprocess.check_output(example, env={**shared_helix.environment, "PYTHONPATH": str(wheel)}, text=True)
    assert "We chose SQLite for the cache" in output
