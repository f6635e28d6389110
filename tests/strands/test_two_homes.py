"""Real daemons, driven by the command line and the REST routes."""

import json

import pytest

from helix_sdk.connection import Connection
from helix_sdk.errors import HelixError
from tests.support.daemon import eventually

SHOP = ("--scope", "project:shop")


def finished(helix, task):
    done = eventually(lambda: (now := helix.api("GET", f"/tasks/{task['id']}"))["state"] != "running" and now)
    assert done["error"] is None
    return done["result"]


def test_the_dashboards_path_download_upload_preview_merge_and_roll_back(shared_helix):
    helix, scope = shared_helix, "project:carried"
    memory = helix.api("POST", "/memories", {"content": "The timeout is 30s", "scope": scope})["memory"]
    exported = finished(helix, helix.api("POST", "/strands/export", {"scopes": [scope], "passphrase": "pw"}))
    owner = Connection(helix.home)
    data = owner.send("GET", f"/api/v1/strands/files/{exported['file']}", None, {}).body
    assert len(data) == exported["size"]
    assert b"timeout is 30s" in owner.send("GET", f"/api/v1/strands/plain?format=markdown&scope={scope}", None, {}).body

    file = helix.api("POST", "/strands/files")["file"]
    for offset, status in ((0, 200), (9999, 409), (0, 200), (5000, 200)):
        part = data[offset:] if offset else data[:5000]
        assert owner.send("PUT", f"/api/v1/strands/files/{file}?offset={offset}", part, {}).status == status
    owner.close()
    assert finished(helix, helix.api("POST", "/strands/verify", {"file": file}))["needs_passphrase"]

    version = helix.api("PATCH", f"/memories/{memory['id']}", {"content": "The timeout is 90s"})["version"]
    source = {"file": file, "passphrase": "pw"}
    assert finished(helix, helix.api("POST", "/strands/diff", source))["only_here"]["counts"] == {"edited": 1}
    assert finished(helix, helix.api("POST", "/strands/merge", source))["version"] is None
    [change] = helix.api("GET", f"/history/{version}/diff")["changes"]
    assert (change["before"]["content"], change["after"]["content"]) == ("The timeout is 30s", "The timeout is 90s")
    preview = finished(helix, helix.api("POST", f"/history/{version - 1}/rollback", dry_run=True))
    assert (preview["version"], preview["diff"]["counts"]["edited"]) == (None, 1)


@pytest.mark.parametrize("path", ["/strands/export", "/strands/files", "/keys/recovery-code", "/backups", "/sync/run"])
def test_an_agent_reaches_none_of_it(shared_helix, path):
    agent = Connection(shared_helix.home, agent="tester")
    with pytest.raises(HelixError, match="agent's token"):
        agent.api("POST", path, {})
    agent.close()


def test_two_homes_with_their_own_passphrases_and_models_exchange_edit_sync_and_agree(new_helix, tmp_path, other_model):
    file, folder, sealed = tmp_path / "shop.dna", tmp_path / "dropbox", {"HELIX_STRAND_PASSPHRASE": "for the file"}
    ann = new_helix("ann", HELIX_PASSPHRASE="ann's")
    bob = new_helix("bob", HELIX_PASSPHRASE="bob's", HELIX_EMBEDDING_URL=other_model, HELIX_EMBEDDING_MODEL="letters")

    def add(home, text, scope="project:shop"):
        return home.api("POST", "/memories", {"content": text, "scope": scope})["memory"]["id"]

    def listed(home):
        return sorted(each["content"] for each in home.api("GET", "/memories", scope="project:shop")["memories"])

    ann.start()
    first = add(ann, "The timeout is 30s")
    add(ann, "I prefer tabs", "global")
    assert "HELIX_STRAND_PASSPHRASE" in ann.run("export", file, check=False).stderr
    ann.run("export", file, *SHOP, **sealed)
    assert "not trusted" in bob.run("verify", file).stdout
    assert "Pass --trust" in bob.run("import", file, check=False, **sealed).stderr
    assert "Wrong passphrase" in bob.run("import", file, "--yes", check=False, HELIX_STRAND_PASSPHRASE="no").stderr
    assert "1 added" in bob.run("import", file, "--yes", **sealed).stdout
    bob.wait()
    assert (listed(bob), bob.api("GET", "/status")["unembedded"]) == (["The timeout is 30s"], 0)

    bob.api("PATCH", f"/memories/{first}", {"content": "The timeout is 90s"})
    bob.run("export", file, "--to", ann.json("keys")["own"]["key"])
    assert "“The timeout is 30s” became “The timeout is 90s”" in ann.run("diff", file).stdout
    merged = json.loads(ann.run("merge", file, "--yes", "--json").stdout)["version"]
    assert "1 edited" in ann.run("rollback", merged - 1).stdout

    folder.mkdir()
    ann.run("sync", "init", folder, *SHOP)
    invitation = bob.run("sync", "join", folder, *SHOP).stdout
    ann.run("sync", "add", invitation.split("helix sync add ")[1].split()[0], "--name", "Bob")
    add(ann, "Invoices are kept for ten years")
    add(bob, "Staging lives in Frankfurt")
    for home in (bob, ann, bob):
        home.run("sync", "--yes")
    expected = ["Invoices are kept for ten years", "Staging lives in Frankfurt", "The timeout is 30s"]
    assert listed(bob) == [text for text in listed(ann) if text != "I prefer tabs"] == expected
    assert "Member: Bob" in ann.run("sync", "status").stdout

    bob.run("sync", "every", 0)
    ann.run("purge", first)
    told = bob.run("sync").stdout
    assert "purged 1 memory, now gone here too.\n  A copy remains: " in told


def test_a_store_that_no_longer_opens_and_a_lost_passphrase_are_both_recovered(new_helix):
    helix = new_helix(HELIX_PASSPHRASE="first")
    helix.run("note", "We deploy on Fridays")
    code = helix.run("keys", "recovery-code").stdout.strip()
    helix.run("backups", "make")
    helix.stop()
    helix.home.store.write_bytes(b"junk" * 4096)
    assert "helix backups restore" in helix.run("status", check=False).stderr
    helix.run("backups", "restore", "--yes")
    helix.home.key.unlink()
    helix.run("recover", HELIX_RECOVERY_CODE=code, HELIX_PASSPHRASE="second")
    assert "We deploy on Fridays" in helix.run("list", HELIX_PASSPHRASE="second").stdout
