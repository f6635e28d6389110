"""The Makefile's choices on systems that are not this one, with stand-ins for `uname`, pip and `helix`."""

import os
import shutil
import subprocess

import pytest

from tests.installs.environments import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="needs make")


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.fixture
def make(tmp_path):
    """Returns what make printed, and the commands that it ran. pip fails for whatever holds `lacking`."""
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "frontend").mkdir()
    script(tmp_path / ".venv/bin/helix", "echo helix >> calls")

    def make(*arguments, system="Linux", processor="x86_64", lacking="nothing"):
        (tmp_path / "calls").write_text("")
        script(tmp_path / "uname", f'[ "$1" = -s ] && echo {system} || echo {processor}')
        pip = f'[ "$3" = list ] && exit; echo "$*" >> calls; case "$*" in *{lacking}*) exit 1;; esac'
        script(tmp_path / ".venv/bin/python", pip)
        command = ["make", "--old-file=helix_site/assets/dashboard/index.html", "PYTHON=true", *arguments]
        path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
        printed = subprocess.check_output(command, cwd=tmp_path, env={"PATH": path}, text=True)
        return printed, (tmp_path / "calls").read_text().splitlines()

    return make


@pytest.mark.parametrize(("system", "is_marked_cpu"), [("Linux", True), ("Darwin", False)])
def test_the_dashboard_opens_on_the_core_and_the_cpu_build_follows(make, system, is_marked_cpu):
    printed, [core, opening, torch, full] = make("run", system=system, processor="arm64")
    assert (core.split()[-1], opening, full.split()[-1]) == (".", "helix", ".[full]")
    assert ("torch==" in torch, torch.endswith("+cpu")) == (True, is_marked_cpu)
    assert "without" not in printed


@pytest.mark.parametrize(("system", "is_pinned"), [("Linux", True), ("Darwin", False)])
def test_without_a_cpu_build_it_says_so_once_and_carries_on(make, system, is_pinned):
    printed, calls = make("run", system=system, lacking="torch==")
    assert "Carrying on without `full`" in printed
    assert not any("[full]" in call for call in calls)
    assert ("constraints.txt" in calls[0]) == is_pinned
    assert make("run", system=system)[1] == ["helix"]


def test_the_cpu_build_can_come_from_an_index_of_its_own(make):
    _, [_, torch, full] = make("full", "TORCH_INDEX=file:///wheels")
    assert ("--index-url file:///wheels" in torch, "--index-url" in full) == (True, False)
