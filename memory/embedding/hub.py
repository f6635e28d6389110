"""Finds model files in the Hugging Face cache, which all Helix homes share."""

import os
from pathlib import Path

from memory.modelhost.judge_model import JUDGE_MODEL, JUDGE_REVISION

# A publisher can replace a model's files. Its vectors would then no longer match the stored ones.
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    JUDGE_MODEL: JUDGE_REVISION,
}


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
