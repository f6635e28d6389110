"""Provides the last release's code, to run beside today's."""

import io
import shutil
import subprocess
import tarfile
from pathlib import Path

from benchmarks import corpus

COMMIT = "a3564ed"


def source() -> Path:
    """Return a folder that, on `PYTHONPATH`, makes this environment's commands run the release's code."""
    folder, top = corpus.CACHE.resolve() / f"release-{COMMIT}", Path(__file__).parents[1]
    if not folder.exists():
        archive = subprocess.run(["git", "-C", top, "archive", COMMIT], check=True, capture_output=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        shutil.move(folder / "sdks/python/helix_sdk", folder)
        shutil.copytree(top / "helix_site/assets", folder / "helix_site/assets")
    return folder


def environment() -> dict[str, str]:
    return {"PYTHONPATH": str(source())}
