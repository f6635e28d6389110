"""Gives the benchmarks scratch clones of public repositories."""

import os
import subprocess
from pathlib import Path

from benchmarks import corpus

SDK = "modelcontextprotocol/python-sdk"
SDK_COMMIT = "57394b054"


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True, text=True).stdout.strip()


def clone(name: str, folder: Path, commit: str = "HEAD") -> Path:
    """Check out `owner/name` at a commit, from `REPOSITORIES_DIR/name` if that is set and else from GitHub."""
    url = f"https://github.com/{name}.git"
    source = Path(os.environ.get("REPOSITORIES_DIR") or corpus.CACHE / "repositories", name.partition("/")[2])
    if not source.exists():
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", url, source], check=True)
    subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", source, folder], check=True)
    git(folder, "remote", "set-url", "origin", url)
    # Recorded HTTP traffic is most of some repositories, and holds no documents.
    git(folder, "sparse-checkout", "set", "--no-cone", "/*", "!cassettes/")
    git(folder, "reset", "--quiet", "--hard", commit)
    return folder
