"""Finds model files in the Hugging Face cache, which all Helix homes share."""

import os
from pathlib import Path

from memory.modelhost.revisions import REVISIONS


def cache_folder() -> Path:
    """Find the cache by the hub's own rule, without the memory and time that importing its client costs."""
    if explicit := os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE"):
        return Path(explicit).expanduser()
    caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    return Path(os.environ.get("HF_HOME") or caches / "huggingface").expanduser() / "hub"


def repository_folder(repository: str) -> Path:
    return cache_folder() / f"models--{repository.replace('/', '--')}"


def cached_file(repository: str, name: str) -> Path | None:
    """Return the file's path if it is downloaded, without using the network."""
    revision = REVISIONS.get(repository, "*")
    copies = [path for path in repository_folder(repository).glob(f"snapshots/{revision}/{name}") if path.exists()]
    return max(copies, key=lambda path: path.stat().st_mtime, default=None)
