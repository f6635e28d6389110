"""Clean virtual environments outside the checkout, filled by pip as a user would fill them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def interpreter(version):
    """`PYTHON_3_13` names one that is not on the PATH as `python3.13`."""
    variable = f"PYTHON_{version.replace('.', '_')}"
    own = sys.executable if sys.version.startswith(f"{version}.") else None
    found = os.environ.get(variable) or own or shutil.which(f"python{version}")
    if not found or not output(found, "--version").startswith(f"Python {version}."):
        pytest.fail(f"Python {version} was not found. Set {variable} to its path.")
    return found


def output(*command, **options):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **options)
    assert result.returncode == 0, f"{command}\n{result.stdout[-3000:]}\n{result.stderr[-3000:]}"
    return result.stdout


def clone(folder):
    """Of the last commit, so that no ignored or uncommitted file can help a build."""
    output("git", "clone", "--quiet", ROOT, folder)
    return folder


def git_address(repository):
    """Older versions of pip want a host in it."""
    return repository.as_uri().replace("file://", "git+file://localhost", 1)


def build_wheel(source, folder):
    output(sys.executable, "-m", "build", "--wheel", "--outdir", folder, source, cwd=source.parent)
    [wheel] = folder.glob("*.whl")
    return wheel


class Environment:
    def __init__(self, folder, version):
        output(interpreter(version), "-m", "venv", folder)
        self.folder = folder
        self.programs = folder / ("Scripts" if sys.platform == "win32" else "bin")

    def python(self, *arguments, **options):
        return output(self.programs / "python", *arguments, cwd=self.folder, **options)

    def install(self, *arguments, pinned=False):
        pins = ["--constraint", ROOT / "constraints.txt"] if pinned else []
        self.python("-m", "pip", "install", *pins, *arguments)
        self.python("-m", "pip", "check")

    def packages(self):
        return dict(line.lower().split("==") for line in self.python("-m", "pip", "list", "--format=freeze").split())
