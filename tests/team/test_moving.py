import json

import pytest

from tests.support import postgres

pytestmark = pytest.mark.postgres_only


def everything(helix):
    pages = [helix.api("GET", "/memories", scope="*", status=status) for status in ("active", "superseded")]
    memories = [memory for page in pages for memory in page["memories"]]
    assert len(memories) >= 4
    details = [helix.api("GET", f"/memories/{memory['id']}") for memory in memories]
    # What one home shows as its own, another credits to the key that signed the file.
    details = json.loads(json.dumps(details), object_hook=lambda fields: {**fields, "member": ""})
    log = [(entry["version"], entry["hash"]) for entry in helix.api("GET", "/history")]
    return sorted(details, key=str), log, helix.api("GET", "/scopes")


def test_a_strand_moves_into_postgres_and_out_again_whole(new_helix, new_member, tmp_path):
    secret = {"HELIX_STRAND_PASSPHRASE": "pw"}
    personal = {"HELIX_DATABASE_URL": "", "HELIX_JUDGE_MODEL": "false", **secret}
    before, after = new_helix("before", **personal), new_helix("after", **personal)
    shop = {"scope": "project:shop"}
    before.start()
    old = before.tool("memory_note", text="The timeout is 30s", **shop)["id"]
    before.tool("memory_note", text="The timeout is 90s", replaces=[old], **shop)
    before.tool("memory_note", text="支付服务使用消息队列 → std::vector 🚀", **shop)
    before.tool("memory_learn", trigger="Releasing", steps=["Tag", "Push"], **shop)
    before.api("POST", "/purge", {"ids": [before.tool("memory_note", text="Never mind this one")["id"]]})
    before.wait()
    before.run("export", tmp_path / "in.dna")

    ann = new_member(postgres.shared().new_database(), **secret)
    ann.run("import", tmp_path / "in.dna", "--yes")
    assert ann.json("status")["unembedded"] == 0
    ann.wait()
    assert everything(ann) == everything(before)
    assert all(each["member"].startswith("key ") for each in ann.api("GET", "/memories", **shop)["memories"])
    assert "队列" in ann.tool("memory_search", query="队列", **shop)["memories"][0]["content"]
    refused = ann.run("import", tmp_path / "in.dna", "--yes", "--replace", check=False)
    assert "no one member may replace" in refused.stderr

    note = ann.tool("memory_note", text="Refunds need two approvals", **shop)["id"]
    ann.wait()
    ann.run("export", tmp_path / "out.dna")
    after.run("import", tmp_path / "out.dna", "--yes")
    assert after.json("status")["unembedded"] == 0
    assert everything(after) == everything(ann)
    assert after.api("GET", f"/memories/{note}")["provenance"][0]["member"] == "ann"
    after.run("log", "--verify")
