"""`python -m tests.compatibility.write_fixture`: saves a store and a `.dna` of this version, for later ones to open.

Run it for each release that changes a stored format, and commit the folder. Never rewrite one that was released.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import django

from helix_sdk.version import VERSION
from tests.compatibility import contents
from tests.support.daemon import Helix
from tests.support.provision import CACHES

RELEASES = Path(__file__).parent / "releases"


def write(folder, scratch):
    from tests.support.store import Store, make_repository

    helix = Helix(scratch / "helix").start()
    try:
        # So that nothing in it fades while the fixture ages, and opening it needs no large model.
        helix.api("PATCH", "/settings", {"archive_faded": False, "judge_model": False, "llm_daily_cap": 7})
        shop = make_repository(scratch / "shop", remote="https://example.invalid/acme/shop.git")
        _fill(helix, shop)
        token = helix.run("token", "reader", "--read-only", "--only", "project:shop").stdout.strip()
        helix.run("export", scratch / "memory.dna", HELIX_STRAND_PASSPHRASE=contents.PASSPHRASE)
        expected = {
            "memories": contents.memories(helix),
            "history": contents.history(helix),
            "remotes": contents.remotes(helix),
            "settings": contents.settings(helix),
            "author": helix.json("verify", scratch / "memory.dna")["author"]["fingerprint"],
            "token": token,
        }
    finally:
        helix.stop()
    statuses = {memory["status"] for memory in expected["memories"].values()}
    assert statuses == {"active", "superseded", "forgotten"}
    assert any(memory["conflicts_with"] for memory in expected["memories"].values())

    store = Store(helix.home).open()  # With no worker, so the job stays in the queue.
    slice_ = f"{'Okay, thanks. ' * 200}\n{contents.QUEUED}"
    assert store.tool("memory_write", content=slice_, scope=contents.QUEUED_SCOPE)["status"] == "queued"
    store.close()
    assert not list(helix.home.path.glob("*-wal")), "the store's file is not whole"

    folder.mkdir(parents=True)
    for path in (helix.home.store, helix.home.key, scratch / "memory.dna"):
        shutil.copyfile(path, folder / path.name)
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")


def _fill(helix, shop):
    def note(text, scope="project:shop", **arguments):
        noted = helix.tool("memory_note", agent="claude-code", text=text, scope=scope, **arguments)
        helix.wait()
        return noted["id"]

    decision = note("We picked Postgres for billing because invoices need ACID transactions", scope="", folder=shop)
    convention = note("Money is always stored in cents")
    helix.tool("memory_relate", agent="cursor", from_id=convention, to_id=decision, relation="depends_on")
    helix.api("PATCH", f"/memories/{convention}", {"content": "Money is stored in whole cents", "pinned": True})
    note("I prefer tabs over spaces", scope="global")
    note("Überprüfung → 完了 🚀", scope="project:blog")
    note("CI runs on Buildkite", replaces=note("CI runs on Jenkins"))
    helix.api("POST", "/memories", {"content": "Timeout is 30s", "scope": "project:shop"})
    note("Timeout is 90s")  # An agent against the owner: a conflict.
    helix.tool("memory_learn", trigger="releasing the shop", steps=["Tag it", "Push the tag"], scope="project:shop")
    helix.api("POST", "/memories/forget", {"ids": [note("The logo is green")], "scope": "project:shop"})
    helix.api("POST", "/purge", {"ids": [note("Our first customer was Zanzibar Freight")], "scope": "project:shop"})
    helix.wait()


if __name__ == "__main__":
    if (target := RELEASES / VERSION).exists():
        sys.exit(f"{target} exists. If {VERSION} is not released yet, delete it and run this again.")
    with tempfile.TemporaryDirectory() as temporary:
        for name in [name for name in os.environ if name.startswith("HELIX_")]:
            del os.environ[name]
        os.environ.update(
            CACHES,
            HOME=temporary,
            USERPROFILE=temporary,
            HELIX_HOME=str(Path(temporary, "helix")),
            PYTHON_KEYRING_BACKEND="keyring.backends.null.Keyring",
            DJANGO_SETTINGS_MODULE="helix_site.settings",
        )
        django.setup()
        write(target, Path(temporary))
    print(f"Wrote {target}")
