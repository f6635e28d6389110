"""Writes a store with imported documents and unfinished jobs. Run it with a release's code on `PYTHONPATH`:

PYTHONPATH=RELEASE python tests/compatibility/documents.py FOLDER
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

REMOTE = "https://example.invalid/acme/shop.git"
RULES = [
    "The `role` claim is required in every token.",
    "The `roles` claim is required in every token.",
    "Timeout is 30s",
    "Timeout is 90s",
    "Squash before merging",
    "Sign every tag",
    "Lint the docs",
    "Run `make check` before pushing",
]
FILES = {
    "AGENTS.md": "".join(f"- {rule}\n" for rule in RULES),
    "Makefile": "check:\n\ttrue\n",
    "docs/cache.md": "The cache holds a day of prices.\n\nIt is emptied at midnight.\n",
}
SAID_TOO, EDITED, EDIT = "Lint the docs", "Sign every tag", "Sign every release tag"
QUEUED = "The tax rules are in `Makefile`"


def make_shop(folder):
    from tests.support.store import git, make_repository

    make_repository(folder, REMOTE)
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Add the documents")
    return folder


def write(target, scratch):
    from tests.support.daemon import Helix
    from tests.support.store import Store

    helix, shop = Helix(scratch / "helix").start(), make_shop(scratch / "shop")
    try:
        helix.api("PATCH", "/settings", {"archive_faded": False, "judge_model": False})
        helix.run("ingest", ".", "docs", cwd=shop)
        helix.run("note", SAID_TOO, cwd=shop)
        helix.wait()
        ids = {each["content"]: each["id"] for each in helix.api("GET", "/memories", scope="*")["memories"]}
        helix.api("PATCH", f"/memories/{ids[EDITED]}", {"content": EDIT})
        helix.wait()
        assert helix.api("GET", "/review")["conflict_count"], "no passage was flagged against another"
    finally:
        helix.stop()
    store = Store(helix.home).open()  # With no worker, so its jobs stay in the queue.
    store.note(QUEUED, folder=shop)
    store.close()
    target.mkdir(parents=True)
    for path in (helix.home.store, helix.home.key):
        shutil.copyfile(path, target / path.name)


if __name__ == "__main__":
    import django

    from tests.support.provision import CACHES

    with tempfile.TemporaryDirectory() as temporary:
        os.environ.update(
            HOME=temporary,
            HELIX_HOME=f"{temporary}/helix",
            PYTHON_KEYRING_BACKEND="keyring.backends.null.Keyring",
            DJANGO_SETTINGS_MODULE="helix_site.settings",
            **CACHES,
        )
        django.setup()
        write(Path(sys.argv[1]), Path(temporary))
