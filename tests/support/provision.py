"""Fetches what the tests need besides Python packages: the models and a browser. `make test` runs it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

# In the checkout, since tests never touch the real home folder.
CACHE = Path(__file__).parents[2] / ".cache"
CACHES = {
    "HF_HOME": str(CACHE / "huggingface"),
    "HF_HUB_CACHE": str(CACHE / "huggingface" / "hub"),
    "PLAYWRIGHT_BROWSERS_PATH": str(CACHE / "browsers"),
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def fetch_models():
    from huggingface_hub import snapshot_download

    from memory.embedding import onnx
    from memory.embedding.hub import cached_file
    from memory.modelhost import JUDGE_MODEL
    from memory.modelhost.revisions import REVISIONS

    if not cached_file(onnx.REPOSITORY, onnx.MODEL_FILE):
        snapshot_download(
            onnx.REPOSITORY, revision=REVISIONS[onnx.REPOSITORY], allow_patterns=[onnx.MODEL_FILE, onnx.TOKENIZER_FILE]
        )
    for model in (JUDGE_MODEL, MULTILINGUAL_MODEL):
        if not cached_file(model, "model.safetensors"):
            snapshot_download(
                model, revision=REVISIONS.get(model), allow_patterns=["*.json", "*.model", "model.safetensors"]
            )


def fetch_browser():
    if chromium():
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True, stdout=subprocess.DEVNULL)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    os.environ.update(CACHES)
    fetch_models()
    fetch_browser()
